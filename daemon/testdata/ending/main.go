// The program ends as its argument says, while other goroutines are busy.
package main

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
)

func main() {
	how := os.Args[1]
	if how == "deadlock" {
		select {}
	}
	var reads atomic.Int64
	for range 4 {
		go func() {
			for {
				reads.Add(int64(min(1, len(os.Args[0]))))
			}
		}()
	}
	for reads.Load() < 20 {
		runtime.Gosched()
	}
	switch how {
	case "exit":
		os.Exit(7)
	case "signal":
		_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
		select {}
	case "panic":
		panic(errors.New("out of cheese"))
	case "recover":
		defer func() { _ = recover() }()
		panic("caught")
	case "long":
		runtime.KeepAlive(strings.Repeat("é", 50_000) + "-" + how + "-" + strings.Repeat("z", 50_000))
	case "hang":
		select {}
	}
}
