// Command caddy is Caddy with its standard modules. While it serves, it replies to each line
// of input with the nanoseconds of processor time that it has used, and exits when its input ends.
package main

import (
	"bufio"
	"fmt"
	"os"
	"syscall"

	caddycmd "github.com/caddyserver/caddy/v2/cmd"
	_ "github.com/caddyserver/caddy/v2/modules/standard"
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == "run" {
		go reportProcessorTime()
	}
	caddycmd.Main()
}

func reportProcessorTime() {
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // This fails only for a bad argument.
		fmt.Println(usage.Utime.Nano() + usage.Stime.Nano())
	}
	os.Exit(0)
}
