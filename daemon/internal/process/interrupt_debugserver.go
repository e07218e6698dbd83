//go:build darwin || debugserver

package process

import (
	"os/exec"
	"syscall"
)

// A groupMember is a shell that waits in the process group of a stopped program. It gets the signals that a terminal
// sends to that group, and ends at the first. macOS has no other way to tell which signals wait for the program.
type groupMember struct {
	shell   *exec.Cmd
	ended   chan struct{}
	resumes int64 // how often the program had been resumed when the shell was started
}

// interruptPending reports whether Ctrl-C or Ctrl-\ has sent a signal to the stopped program.
// It knows only of a signal that has come after its first call during this stop.
func (b *debugserverBackend) interruptPending() bool {
	if resumes := b.server.Resumes(); b.member == nil || b.member.resumes != resumes {
		b.member.end()
		b.member = joinGroup(b.pid, resumes)
	}
	return isClosed(b.member.ended)
}

// joinGroup starts a member of a process group. If the group is in another session, the member never reports an end.
func joinGroup(group int, resumes int64) *groupMember {
	shell := exec.Command("/bin/sh", "-c", "trap exit QUIT; read never") // The trap saves a core dump.
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	m := &groupMember{shell: shell, ended: make(chan struct{}), resumes: resumes}
	_, err := shell.StdinPipe() // The shell ends with this process, which closes the pipe.
	if err == nil && shell.Start() == nil {
		go func() {
			defer close(m.ended)
			_ = shell.Wait()
		}()
	}
	return m
}

// end kills the shell. A nil member is valid.
func (m *groupMember) end() {
	if m != nil && m.shell.Process != nil {
		_ = m.shell.Process.Kill() // The shell may have ended.
		<-m.ended
	}
}
