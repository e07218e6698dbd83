// Threads starts one thread after another, for longer than it takes to attach.
package main

import (
	"fmt"
	"runtime"
	"time"
)

func main() {
	fmt.Println("ready")
	for range 400 {
		go func() {
			runtime.LockOSThread()
			time.Sleep(time.Hour)
		}()
		time.Sleep(100 * time.Microsecond)
	}
	time.Sleep(time.Hour)
}
