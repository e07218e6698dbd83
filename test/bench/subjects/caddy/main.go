// Command caddy is Caddy with its standard modules. For each line of input, it prints how
// many nanoseconds of processor time it has used.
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
		go answer()
	}
	caddycmd.Main()
}

func answer() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // which fails only for a bad argument
		fmt.Println(usage.Utime.Nano() + usage.Stime.Nano())
	}
	os.Exit(0)
}
