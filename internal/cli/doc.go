// Package cli is the command line of rtsearch. It reads flags, asks a daemon or a
// package under diagnose to do the work, and prints the result. The printing is done
// by cli/report, or by the subpackage named report of the package under diagnose.
//
// [Run] is the entry. Each subcommand has a file of its name, in which a struct holds the
// values of its flags. The short commands that act on a running daemon share the files remote*.go.
//
// The command where needs no daemon. It reads a record, and package answers writes what that says.
// A search that has found nothing asks the record too, and package advice words what follows from that.
//
// Package mcp asks and prints for a coding agent, with the words of those packages.
//
// The commands that pause a program are clients of the daemon's API, even if the daemon runs
// in this process (connection.go). A search either reports matches until it has enough
// (search.go), or gives a person a prompt (prompt*.go). Package takeover notices when another
// client interferes with a search, and package console shares the terminal with the program.
package cli
