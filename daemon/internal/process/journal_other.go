//go:build (!(linux && (amd64 || arm64)) || debugserver) && !windows

package process

// startJournal does nothing, because Delve does not announce its changes to a program.
func (*Process) startJournal() error { return nil }

// keepsJournal says whether an attached program can undo the changes of a debugger that has died.
const keepsJournal = false
