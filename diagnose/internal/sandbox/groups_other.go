//go:build !linux

package sandbox

// A group is never made here, since the hooks do not see setpgid(2).
type group struct{ id int }

func (group) hasMembers() bool { return false }

func (group) kill() {}

func (group) close() {}
