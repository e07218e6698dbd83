// Exec replaces itself with the command in its arguments, in which "self" stands for
// this program. With no arguments it makes a text.
package main

import (
	"fmt"
	"os"
	"syscall"
)

var prefix = "plum-"

func main() {
	command := os.Args[1:]
	if len(command) == 0 {
		fmt.Println("total", len(prefix+"42"))
		return
	}
	if command[0] == "self" {
		command[0], _ = os.Executable()
	}
	panic(syscall.Exec(command[0], command, os.Environ()))
}
