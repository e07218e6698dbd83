package process

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// status returns a field of what Linux says about a process. Elsewhere it is empty.
func status(pid int, field string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, value, _ := strings.Cut(string(text), "\n"+field+":")
	value, _, _ = strings.Cut(value, "\n")
	return strings.TrimSpace(value)
}

func pending(pid int, signal syscall.Signal) bool {
	mask, _ := strconv.ParseUint(status(pid, "ShdPnd"), 16, 64)
	return mask&(1<<(signal-1)) != 0
}

// Interrupted reports whether Ctrl-C or Ctrl-\ has come for a stopped program.
func (p *Process) Interrupted() bool {
	return pending(p.pid, syscall.SIGINT) || pending(p.pid, syscall.SIGQUIT)
}

// dying reports whether a process has ended, or is about to.
func dying(pid int) bool {
	return strings.HasPrefix(status(pid, "State"), "Z") || pending(pid, syscall.SIGKILL)
}
