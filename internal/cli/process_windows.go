package cli

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detachedProcAttr returns the attributes that start a process apart from the console.
func detachedProcAttr() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// inForeground reports whether a console sends its Ctrl-C to this process and its children.
func inForeground() bool { return true }
