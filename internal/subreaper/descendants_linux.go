package subreaper

import (
	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of each descendant whose own parent exits.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// signalAll sends a signal to the descendants of a reaper, or without /proc to the process group of its command.
func signalAll(reaper, command int, signal unix.Signal) {
	descendants := Descendants(reaper)
	if len(descendants) == 0 {
		descendants = []int{-command}
	}
	for _, pid := range descendants {
		_ = unix.Kill(pid, signalFor(pid, signal)) // The process may have ended meanwhile.
	}
}

// signalFor replaces SIGTERM for the go command, which removes its temporary binaries only after SIGINT.
func signalFor(pid int, signal unix.Signal) unix.Signal {
	if signal != unix.SIGTERM {
		return signal
	}
	if p, err := procfs.NewProc(pid); err == nil {
		if name, _ := p.Comm(); name == "go" {
			return unix.SIGINT
		}
	}
	return signal
}

// Descendants returns the ids of the processes that descend from a process now, parents before their children.
// It finds none if /proc cannot be read.
func Descendants(root int) []int {
	all, _ := procfs.AllProcs()
	children := make(map[int][]int)
	for _, p := range all {
		if stat, err := p.Stat(); err == nil {
			children[stat.PPID] = append(children[stat.PPID], p.PID)
		}
	}
	found := children[root]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}
