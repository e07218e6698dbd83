// Lockedthreads has goroutines end while they are locked, which ends their threads.
package main

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

var prefix = "plum-"

func main() {
	var total atomic.Int64
	for range 10 {
		var group sync.WaitGroup
		for range 10 {
			group.Go(func() {
				runtime.LockOSThread()
				total.Add(int64(len(prefix + "42")))
			})
		}
		group.Wait()
	}
	fmt.Println("total", total.Load())
}
