// Console answers each line of its input. It ends with 5 at Ctrl-C, and with 6 at the end of its input.
package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

func main() {
	if len(os.Args) > 1 { // This is a child, which Ctrl-C would end.
		time.Sleep(time.Hour)
	}
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	go func() {
		<-interrupts
		os.Exit(5)
	}()
	child := exec.Command(os.Args[0], "child")
	if err := child.Start(); err != nil {
		panic(err)
	}
	var childless atomic.Bool
	go func() {
		_ = child.Wait()
		childless.Store(true)
	}()
	fmt.Printf("processes:%d,%d.\n", os.Getpid(), child.Process.Pid)

	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		switch line := lines.Text(); line {
		case "count":
			for range 4 {
				go count()
			}
		case "collect":
			collectBesideALoop()
		}
		if childless.Load() {
			panic("the child has ended")
		}
		fmt.Println("got:" + strings.ToUpper(lines.Text()))
	}
	time.Sleep(time.Minute) // Ctrl-C also ends a read, and its signal comes later.
	os.Exit(6)
}

// count crashes if a debugger makes it skip or repeat an instruction.
func count() {
	for i, twice := 0, 0; ; i++ {
		if twice != 2*i { // a breakpoint goes here
			panic("miscounted")
		}
		twice += 2
		runtime.Gosched()
	}
}

// collectBesideALoop returns only if the runtime can preempt a goroutine that makes no call.
func collectBesideALoop() {
	var started sync.WaitGroup
	started.Add(1)
	go func() {
		started.Done()
		for {
		}
	}()
	started.Wait()
	runtime.GC()
}
