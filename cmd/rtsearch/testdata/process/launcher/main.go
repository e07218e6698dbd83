// Launcher runs a script in bash, with its own streams, and waits for it. It never reads its input itself.
package main

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

func main() {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP) // as a server does, to reload its settings
	cmd := exec.Command("bash", "-c", os.Getenv("SCRIPT"))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		panic(err)
	}
}
