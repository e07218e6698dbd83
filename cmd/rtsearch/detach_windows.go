package main

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// background takes a process away from the console.
func background() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
