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

// dying reports whether a process has ended, or is about to.
func dying(pid int) bool {
	pending, _ := strconv.ParseUint(status(pid, "ShdPnd"), 16, 64)
	return strings.HasPrefix(status(pid, "State"), "Z") || pending&(1<<(syscall.SIGKILL-1)) != 0
}
