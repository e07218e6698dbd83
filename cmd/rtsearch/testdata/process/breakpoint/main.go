// Breakpoint raises SIGTRAP in the way that its argument names.
package main

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

func main() {
	if os.Args[1] == "call" {
		runtime.Breakpoint()
	}
	traps := make(chan os.Signal, 1)
	signal.Notify(traps, syscall.SIGTRAP)
	syscall.Kill(os.Getpid(), syscall.SIGTRAP)
	fmt.Println("received", <-traps)
}
