package main

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"syscall"
	"unsafe"
)

var kernel32 = syscall.NewLazyDLL("kernel32.dll")

// performForSystem performs the actions that only Windows has.
func performForSystem(verb, a, b string) error {
	switch verb {
	case "copy": // calls a function that the standard library does not use
		from, to := syscall.StringToUTF16Ptr(a), syscall.StringToUTF16Ptr(b)
		ok, _, err := kernel32.NewProc("CopyFileW").Call(uintptr(unsafe.Pointer(from)), uintptr(unsafe.Pointer(to)), 0)
		if ok == 0 {
			return err
		}
		return nil
	case "delete-on-close": // opens a file only for reading
		const deleteOnClose = 0x04000000
		name := syscall.StringToUTF16Ptr(a)
		file, err := syscall.CreateFile(name, syscall.GENERIC_READ, 0, nil, syscall.OPEN_EXISTING, deleteOnClose, 0)
		if err != nil {
			return err
		}
		return syscall.CloseHandle(file)
	case "send-raw":
		return sendRaw(netip.MustParseAddrPort(a))
	case "serve-pipe": // the pipe stays until the process ends
		const duplex = 3
		name := syscall.StringToUTF16Ptr(a)
		pipe, _, err := kernel32.NewProc("CreateNamedPipeW").Call(uintptr(unsafe.Pointer(name)), duplex, 0, 1, 64, 64, 0, 0)
		if syscall.Handle(pipe) == syscall.InvalidHandle {
			return err
		}
		return nil
	case "break-away": // leaves a child behind that asks to leave the job, and that ends when its input does
		const breakAway = 0x01000000
		cmd := exec.Command(os.Args[0], "await-input")
		cmd.Stdin, cmd.Stdout = os.Stdin, os.Stdout
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: breakAway}
		return cmd.Start()
	case "kill-child":
		cmd := exec.Command(os.Args[0], "await-input")
		input, _ := cmd.StdinPipe()
		defer input.Close()
		if err := cmd.Start(); err != nil {
			return err
		}
		return cmd.Process.Kill()
	case "await-input":
		_, err := os.Stdin.Read(make([]byte, 1))
		return err
	case "stat-at-each-depth":
		for depth := range 200 {
			done := make(chan error)
			go func() { done <- statAtDepth(a, depth) }()
			if err := <-done; err != nil {
				return err
			}
		}
		return nil
	}
	return errors.New("no such verb")
}

// sendRaw sends a datagram without package net.
func sendRaw(to netip.AddrPort) error {
	const version = 0x202
	if err := syscall.WSAStartup(version, new(syscall.WSAData)); err != nil {
		return err
	}
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	address := &syscall.SockaddrInet4{Addr: to.Addr().As4(), Port: int(to.Port())}
	return syscall.WSASendto(socket, &syscall.WSABuf{Len: 1, Buf: new(byte)}, 1, new(uint32), 0, address, nil, nil)
}

// statAtDepth has Windows write to the goroutine's stack, after some nested calls.
// At some depths, the sandbox's check of that call makes the stack move.
func statAtDepth(path string, depth int) error {
	if depth > 0 {
		return statAtDepth(path, depth-1)
	}
	var data syscall.Win32FileAttributeData
	err := syscall.GetFileAttributesEx(syscall.StringToUTF16Ptr(path), syscall.GetFileExInfoStandard, (*byte)(unsafe.Pointer(&data)))
	if err == nil && data.FileSizeLow != uint32(len("old")) {
		return fmt.Errorf("the size is %d", data.FileSizeLow)
	}
	return err
}
