package child

import (
	"os"
	"time"
)

// A process is one of this machine.
type process struct {
	id, parent, group int
	resident          uint64        // bytes
	cpu               time.Duration // that it has used
}

// family returns a process that leads a group, the rest of that, and all that they have started.
func family(leader int) (members []process) {
	all, known := processes(), map[int]bool{leader: true}
	for grown := true; grown; {
		grown = false
		for _, p := range all {
			if !known[p.id] && (p.group == leader || known[p.parent]) {
				known[p.id], grown = true, true
			}
		}
	}
	for _, p := range all {
		if known[p.id] {
			members = append(members, p)
		}
	}
	return members
}

// Resident returns how much memory the leader of a [Group] holds, with its family.
func Resident(leader *os.Process) (bytes uint64) {
	for _, p := range family(leader.Pid) {
		bytes += p.resident
	}
	return bytes
}

// CPUTime returns how much of the processor's time the leader of a [Group] has used, with its family.
func CPUTime(leader *os.Process) (used time.Duration) {
	for _, p := range family(leader.Pid) {
		used += p.cpu
	}
	return used
}

// KillFamily ends the leader of a [Group] and its descendants, even those that have left the group.
func KillFamily(leader *os.Process) {
	for _, p := range family(leader.Pid) {
		if member, err := os.FindProcess(p.id); err == nil {
			_, _ = member.Kill(), member.Release() // it may have ended
		}
	}
}
