// The program ends as its argument says, while other goroutines are busy.
package main

import (
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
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
	case "twice":
		crashTwice()
	}
}

// crashTwice has a fatal error in each of two goroutines. The second comes while the first is being reported.
func crashTwice() {
	runtime.GOMAXPROCS(8)
	var pipe [2]int
	_ = syscall.Pipe(pipe[:])
	_ = syscall.Close(2)
	_, _ = syscall.Dup(pipe[1])
	report := os.NewFile(uintptr(pipe[0]), "report")
	go func() {
		_, _ = report.Read(make([]byte, 1))
		go io.Copy(io.Discard, report)
		new(sync.RWMutex).RUnlock()
	}()
	defer func() { new(sync.Mutex).Unlock() }()
	panic(strings.Repeat("z", 1<<20)) // The report starts with this text, which overfills the pipe.
}
