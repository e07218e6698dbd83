package cli

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// background takes a process away from the console.
func background() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// inForeground reports whether a console sends its Ctrl-C to this process and its children.
func inForeground() bool { return true }
