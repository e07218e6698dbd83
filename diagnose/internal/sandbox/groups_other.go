//go:build unix && !linux

package sandbox

// A processGroup is a handle of a process group that a run has made.
// On this system the box never has one, because the hooks do not see setpgid(2).
type processGroup struct{ id int }

func (processGroup) hasMembers() bool { return false }

func (processGroup) kill() {}

func (processGroup) close() {}
