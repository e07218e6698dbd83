//go:build unix

package main

import "syscall"

func mapUnreadable(size int) []byte {
	mapped, _ := syscall.Mmap(-1, 0, size, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	return mapped
}

func killSelf() { syscall.Kill(syscall.Getpid(), syscall.SIGKILL) }
