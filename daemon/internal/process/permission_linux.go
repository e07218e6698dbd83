//go:build !debugserver

package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// PtraceForbidden reports whether the system is known to keep this process from debugging any other.
// It stops no process to find out.
func PtraceForbidden() bool { return ptraceForbidden() }

// ptraceForbidden forks a child that asks to be traced, and then fails to execute a file with no name.
// The child's error says how far it has come.
var ptraceForbidden = sync.OnceValue(func() bool {
	if filterMayKillParent() {
		return false
	}
	// In a process group of its own, the child gets no signal from the terminal, which would stop it.
	pid, err := syscall.ForkExec("", nil, &syscall.ProcAttr{Sys: &syscall.SysProcAttr{Ptrace: true, Setpgid: true}})
	if err == nil { // The child could report nothing, because a seccomp filter has killed it for the call.
		_, _ = syscall.Wait4(pid, nil, 0, nil)
		return true
	}
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOSYS)
})

// filterMayKillParent reports whether a seccomp filter that kills a child before its exec might kill this
// process too. The two share their memory until then, and before Linux 5.16 a core dump ended all who shared it.
func filterMayKillParent() bool {
	var system unix.Utsname
	var major, minor int
	if err := unix.Uname(&system); err == nil {
		_, _ = fmt.Sscanf(unix.ByteSliceToString(system.Release[:]), "%d.%d", &major, &minor) // an unknown release counts as old
	}
	return slices.Compare([]int{major, minor}, []int{5, 16}) < 0 && statusField(os.Getpid(), "Seccomp") != "0"
}
