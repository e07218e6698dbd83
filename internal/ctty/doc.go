// Package ctty starts a program with a controlling terminal, as a shell would.
//
// Only a session can have a controlling terminal, and when the session's leader ends, the processes
// in the foreground get SIGHUP. If the program were the leader, its exit would kill the children
// that it leaves behind. So a copy of this executable leads the session. The leader starts the program
// as its own sibling, so that the process that called [Start] is the parent and can wait for the program.
// Before the leader exits, it moves itself to the foreground, so that the program's children get no SIGHUP.
//
// This works only on Linux (ctty_linux.go). On other systems, Start returns an error (ctty_other.go).
//
// StartJob works on every Unix, for a command that starts the program itself, as a debugger does.
// The leader is then that command's parent (job_unix.go and leader_unix.go).
package ctty
