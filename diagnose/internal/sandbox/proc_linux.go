//go:build amd64 || arm64

package sandbox

// This file reads facts about processes from /proc. A process may end at any time, so a failure is not an error.

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/prometheus/procfs"
)

// processOf returns the id of the process to which a thread belongs, or zero if the thread has ended.
func processOf(tid int) int {
	thread, err := procfs.NewProc(tid)
	if err != nil {
		return 0
	}
	status, _ := thread.NewStatus()
	return status.TGID
}

// parentOf returns the id of the parent of a process, or zero if the process has ended.
func parentOf(pid int) int {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return 0
	}
	stat, _ := process.Stat()
	return stat.PPID
}

// pidfdTarget returns the id of the process that a pidfd of the process pid refers to.
// The result is zero or negative if there is no such process. Package procfs does not parse this field.
func pidfdTarget(pid, fd int) int {
	info, _ := os.ReadFile(fmt.Sprintf("/proc/%d/fdinfo/%d", pid, fd))
	_, rest, _ := strings.Cut(string(info), "\nPid:")
	line, _, _ := strings.Cut(rest, "\n")
	target, _ := strconv.Atoi(strings.TrimSpace(line))
	return target
}

// ptraceScope returns the level at which the Yama security module limits the access to other processes.
// Without Yama, the level is zero.
func ptraceScope() int {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return 0
	}
	levels, _ := proc.SysctlInts("kernel.yama.ptrace_scope")
	if len(levels) == 0 {
		return 0
	}
	return levels[0]
}
