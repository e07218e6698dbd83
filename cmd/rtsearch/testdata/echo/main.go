// Echo answers each line, while other goroutines keep handling the last one.
package main

import (
	"bufio"
	"fmt"
	"os"
	"plugin"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
)

var last atomic.Pointer[string]

func main() {
	if len(os.Args) > 1 {
		fmt.Println(any(plugin.Open)) // never run, but a debugger watches it
	}
	last.Store(new(string))
	for range 2 {
		go func() {
			for {
				runtime.KeepAlive(len(*last.Load()))
				runtime.Gosched()
			}
		}()
	}
	fmt.Println("ready")
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		line := in.Text()
		if path, ok := strings.CutPrefix(line, "exec "); ok {
			syscall.Exec(path, []string{path}, nil)
		}
		last.Store(&line)
		fmt.Println(line)
	}
}
