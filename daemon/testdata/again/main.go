//go:build unix

// The program reads its first argument over and over, and then replaces itself with a copy that has no argument.
package main

import (
	"os"
	"syscall"
)

func main() {
	if len(os.Args) == 1 {
		return
	}
	read(os.Args[1])
	panic(syscall.Exec(os.Args[0], os.Args[:1], os.Environ()))
}

func read(text string) {
	for i := range 1000 {
		_ = text[i%4]
	}
}
