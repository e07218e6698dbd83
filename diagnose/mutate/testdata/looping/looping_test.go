package looping

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

var pids = flag.String("pids", "", "the file to which the process id of each child is appended")

// TestSpin starts a child in a session of its own. If Spin never returns, rtsearch has to end that child.
func TestSpin(t *testing.T) {
	child := exec.Command("tail", "-f", os.DevNull)
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	child.Start()
	f, _ := os.OpenFile(*pids, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	fmt.Fprintln(f, child.Process.Pid)
	f.Close()
	if os.Getenv("RTSEARCH_MUTANT") != "" {
		println("hanging on purpose")
	}
	Spin()
	child.Process.Kill()
}
