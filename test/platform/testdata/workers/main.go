// Workers starts a copy of itself for each of its arguments, all at once. Each copy prints its word in upper case.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
)

func main() {
	if os.Args[1] == "-say" {
		fmt.Println(strings.ToUpper(os.Args[2]))
		return
	}
	self, err := os.Executable()
	if err != nil {
		panic(err)
	}
	var children sync.WaitGroup
	for _, word := range os.Args[1:] {
		children.Go(func() {
			if err := exec.Command(self, "-say", word).Run(); err != nil {
				panic(err)
			}
		})
	}
	children.Wait()
}
