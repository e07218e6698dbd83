package host

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached returns the attributes that start a process apart from the console and the process group of this one.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
