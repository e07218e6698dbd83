//go:build unix

package main

import "syscall"

// background takes a process away from the terminal.
func background() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
