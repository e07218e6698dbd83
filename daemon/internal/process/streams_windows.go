package process

import (
	"os"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/windows"

	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
)

// configureTerminal lets the program share the console, so there is nothing to take back.
func configureTerminal(config *debugger.Config, _ Streams) (reclaim func(), _ error) {
	config.Foreground = true
	return func() {}, nil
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
