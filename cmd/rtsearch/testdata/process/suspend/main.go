// Suspend stops itself, and waits to be continued.
package main

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

var prefix = "plum-"

func main() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	syscall.Kill(0, syscall.SIGTSTP)
	fmt.Println(<-continued, len(prefix+"42"))
}
