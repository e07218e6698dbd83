package process

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// A status is what Linux says about a process. Elsewhere it is empty.
type status string

func readStatus(pid int) status {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	return status(text)
}

func (s status) field(name string) string {
	_, value, _ := strings.Cut(string(s), "\n"+name+":")
	value, _, _ = strings.Cut(value, "\n")
	return strings.TrimSpace(value)
}

func (s status) pending(signal syscall.Signal) bool {
	mask, _ := strconv.ParseUint(s.field("ShdPnd"), 16, 64)
	return mask&(1<<(signal-1)) != 0
}

// Interrupted reports whether Ctrl-C or Ctrl-\ has come for a stopped program.
func (p *Process) Interrupted() bool {
	s := readStatus(p.pid)
	return s.pending(syscall.SIGINT) || s.pending(syscall.SIGQUIT)
}
