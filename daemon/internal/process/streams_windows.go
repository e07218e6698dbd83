package process

import (
	"os"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/windows"
	"golang.org/x/term"

	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
)

// configureTerminal lets the program share the console. It returns a function that
// restores the console's modes, such as echo, because a killed program cannot do that.
func configureTerminal(config *debugger.Config, streams Streams) (reclaim func(), _ error) {
	config.Foreground = streams.Foreground
	restoreInput, restoreOutput := saveMode("CONIN$"), saveMode("CONOUT$")
	return func() {
		restoreInput()
		restoreOutput()
	}, nil
}

// saveMode saves the mode of one side of the console, if this process has a console.
func saveMode(name string) (restore func()) {
	console, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return func() {}
	}
	modes, err := term.GetState(int(console.Fd()))
	return func() {
		if err == nil {
			_ = term.Restore(int(console.Fd()), modes)
		}
		console.Close()
	}
}

// moveToForeground does nothing, because a console has no foreground process group.
func moveToForeground(_ int, reclaim func()) func() { return reclaim }

// allowBackground does nothing, for the same reason.
func allowBackground() {}

// redirectTo returns a redirection to a duplicate of f, because Delve closes the file that it is given.
func redirectTo(f *os.File) (proc.OutputRedirect, error) {
	var duplicate windows.Handle
	self := windows.CurrentProcess()
	err := windows.DuplicateHandle(self, windows.Handle(f.Fd()), self, &duplicate, 0, false, windows.DUPLICATE_SAME_ACCESS)
	if err != nil {
		return proc.OutputRedirect{}, err
	}
	return proc.OutputRedirect{File: os.NewFile(uintptr(duplicate), f.Name())}, nil
}
