// This program fails in the way that its first argument names, if its input has "!".
package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"time"
)

func main() {
	input, _ := io.ReadAll(os.Stdin)
	if bytes.Contains(input, []byte("?")) {
		panic("another failure")
	} else if os.Args[1] == "slow" && bytes.Contains(input, []byte("#")) {
		time.Sleep(1500 * time.Millisecond)
		return
	} else if !bytes.Contains(input, []byte("!")) {
		return
	}
	switch os.Args[1] {
	case "exit":
		os.Exit(3)
	case "loop", "slow":
		for len(input) > 0 {
		}
	case "child":
		exec.Command("sleep", "1000").Run()
	case "memory":
		for all := [][]byte{}; ; time.Sleep(time.Millisecond) {
			all = append(all, bytes.Repeat([]byte{1}, 1<<22))
		}
	case "flaky": // every other run
		if os.Remove(os.Args[2]) != nil {
			os.WriteFile(os.Args[2], nil, 0o666)
			panic("sometimes")
		}
	}
}
