package process

import (
	"os"

	"github.com/go-delve/delve/service/debugger"
	"golang.org/x/sys/windows"
)

// connect sets the program's streams. The program shares the console.
func connect(config *debugger.Config, streams Streams) (reclaim func(), _ error) {
	config.Foreground = true
	if streams.Stdout != nil {
		// Delve closes what it is given.
		var duplicate windows.Handle
		self := windows.CurrentProcess()
		err := windows.DuplicateHandle(self, windows.Handle(streams.Stdout.Fd()), self, &duplicate, 0, false, windows.DUPLICATE_SAME_ACCESS)
		if err != nil {
			return nil, err
		}
		config.Stdout.File = os.NewFile(uintptr(duplicate), streams.Stdout.Name())
	}
	return func() {}, nil
}

// watch has nothing to do: Windows ends a program with its debugger.
func watch(int) (dismiss func()) { return func() {} }

func reap(int) (_ Exit, ok bool) { return 0, false }
