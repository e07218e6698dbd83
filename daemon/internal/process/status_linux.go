//go:build !debugserver

package process

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/prometheus/procfs"
)

// InterruptPending reports whether Ctrl-C or Ctrl-\ has sent a signal to the stopped program.
// The signal takes effect only when the program is resumed.
func (p *Process) InterruptPending() bool {
	return signalSet(p.pid, "ShdPnd")&interruptSignals != 0
}

// EndPending reports whether the stopped program has been sent a signal that asks it to end, and that it does not ignore.
func (p *Process) EndPending() bool {
	return signalSet(p.pid, "ShdPnd")&^signalSet(p.pid, "SigIgn")&endSignals != 0
}

// These are sets of signals, as signalSet returns them.
const (
	interruptSignals = 1<<(syscall.SIGINT-1) | 1<<(syscall.SIGQUIT-1)
	endSignals       = interruptSignals | 1<<(syscall.SIGTERM-1) | 1<<(syscall.SIGHUP-1)
)

// signalSet returns a field of /proc/PID/status that has a bit for each signal.
func signalSet(pid int, name string) uint64 {
	set, _ := strconv.ParseUint(statusField(pid, name), 16, 64)
	return set
}

// Exists reports whether there is a process with the given id.
func Exists(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

// tracerPid returns the id of the thread that is debugging a process, or zero if none is known.
func tracerPid(pid int) int {
	tracer, _ := strconv.Atoi(statusField(pid, "TracerPid"))
	return tracer
}

// statusField returns a field of /proc/PID/status, or "" if the field cannot be read.
// Package procfs parses that file too, but leaves out the tracer and the pending signals.
func statusField(pid int, name string) string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "\n"+name+":")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(value)
}

// ptraceScope returns the setting kernel.yama.ptrace_scope, which limits who may attach to a
// process. It returns zero, which means no limit, if the kernel has no such setting.
func ptraceScope() int {
	fs, err := procfs.NewDefaultFS()
	if err != nil {
		return 0
	}
	values, err := fs.SysctlInts("kernel.yama.ptrace_scope")
	if err != nil || len(values) == 0 {
		return 0
	}
	return values[0]
}
