// Cthreads has C threads call back into Go once each, and end at once.
package main

// void spawn(int);
import "C"

import (
	"fmt"
	"sync/atomic"
)

var total atomic.Int64

//export greet
func greet(prefix *C.char) { total.Add(int64(len(C.GoString(prefix) + "42"))) }

func main() {
	for range 10 {
		C.spawn(10)
	}
	fmt.Println("total", total.Load())
}
