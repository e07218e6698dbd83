// Signals makes a text 300 times. Each time it sends itself a signal, which it must receive to go on.
package main

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

var prefix = "plum-"

func main() {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTRAP, syscall.SIGUSR2)
	own := make(chan os.Signal, 1)
	signal.Notify(own, syscall.SIGUSR1)
	fmt.Println(os.Getpid())
	total := 0
	for range 300 {
		go syscall.Kill(os.Getpid(), syscall.SIGUSR1)
		total += len(prefix + "42") // the line of the text
		<-own
	}
	fmt.Println("total", total)
}
