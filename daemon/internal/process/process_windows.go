package process

import (
	"os"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/service/debugger"
	"golang.org/x/sys/windows"
)

// connect lets the program share the console.
func connect(config *debugger.Config, _ Streams) (reclaim func(), _ error) {
	config.Foreground = true
	return func() {}, nil
}

// redirect returns a copy of f, since Delve closes what it is given.
func redirect(f *os.File) (proc.OutputRedirect, error) {
	var duplicate windows.Handle
	self := windows.CurrentProcess()
	if err := windows.DuplicateHandle(self, windows.Handle(f.Fd()), self, &duplicate, 0, false, windows.DUPLICATE_SAME_ACCESS); err != nil {
		return proc.OutputRedirect{}, err
	}
	return proc.OutputRedirect{File: os.NewFile(uintptr(duplicate), f.Name())}, nil
}

// Executable returns the path of what a process runs.
func Executable(pid int) (string, error) {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return "", err
	}
	defer windows.CloseHandle(h)
	var name [windows.MAX_LONG_PATH]uint16
	size := uint32(len(name))
	err = windows.QueryFullProcessImageName(h, 0, &name[0], &size)
	return windows.UTF16ToString(name[:]), err
}

func foreground(_ int, reclaim func()) func() { return reclaim }

// A watcher has nothing to do: Windows ends a program with its debugger.
type watcher struct{}

func watch(int, bool) *watcher { return nil }
func (*watcher) dismiss()      {}
func (*watcher) trigger()      {}
