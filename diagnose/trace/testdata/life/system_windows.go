package main

import (
	"syscall"
	"unsafe"
)

func mapUnreadable(size int) []byte {
	const memReserve, pageNoAccess = 0x2000, 1
	address, _, _ := syscall.NewLazyDLL("kernel32.dll").NewProc("VirtualAlloc").Call(0, uintptr(size), memReserve, pageNoAccess)
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), size)
}

func killSelf() {
	self, _ := syscall.GetCurrentProcess()
	syscall.TerminateProcess(self, 137)
}
