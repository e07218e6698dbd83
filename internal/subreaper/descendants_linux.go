package subreaper

import (
	"debug/buildinfo"
	"fmt"
	"os"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// adoptOrphans makes this process the parent of each descendant whose own parent exits.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// dependants returns the processes that are to end with the command of a reaper. Without /proc, that is its process group.
//
// Of the reaper's descendants, it leaves out each daemon with its children. A daemon has a session of its own, and
// has lost its parent. A tmux server, a database or an ssh agent does that in order to outlast the command that has
// started it, and may be serving others by now. A process with probes is a part of the program wherever it is.
func dependants(reaper, command int) (pids []int) {
	children, ok := childrenByParent()
	if !ok {
		return processGroup(command)
	}
	session, _ := unix.Getsid(reaper) // If the reaper is gone, it has no children either.
	var visit func(p procfs.ProcStat, spared bool)
	visit = func(p procfs.ProcStat, spared bool) {
		spared = spared && !isProbed(p.PID)
		if !spared {
			pids = append(pids, p.PID)
		}
		for _, child := range children[p.PID] {
			visit(child, spared)
		}
	}
	for _, child := range children[reaper] {
		visit(child, child.Session != session)
	}
	return pids
}

// isProbed reports whether a process runs a binary with probes.
func isProbed(pid int) bool {
	executable := fmt.Sprintf("/proc/%d/exe", pid)
	if _, err := buildinfo.ReadFile(executable); err != nil { // This is quicker than to search a whole binary for a table.
		return false
	}
	_, err := site.ReadBinary(executable)
	return err == nil
}

// terminationSignal returns the signal that asks a process to end. The go command removes its temporary binaries only after SIGINT.
func terminationSignal(pid int) unix.Signal {
	if p, err := procfs.NewProc(pid); err == nil {
		if name, _ := p.Comm(); name == "go" {
			return unix.SIGINT
		}
	}
	return unix.SIGTERM
}

// Descendants returns the ids of the processes that descend from a process now, parents before their children.
// It finds none if /proc cannot be read.
func Descendants(root int) []int {
	children, _ := childrenByParent()
	found := []int{root}
	for i := 0; i < len(found); i++ {
		for _, child := range children[found[i]] {
			found = append(found, child.PID)
		}
	}
	return found[1:]
}

// childrenByParent lists all processes. It reports false if there is no /proc, or if that
// belongs to another PID namespace, whose ids would name other processes in this one.
func childrenByParent() (_ map[int][]procfs.ProcStat, ok bool) {
	if self, err := procfs.Self(); err != nil || self.PID != os.Getpid() {
		return nil, false
	}
	all, err := procfs.AllProcs()
	children := make(map[int][]procfs.ProcStat)
	for _, p := range all {
		if stat, err := p.Stat(); err == nil {
			children[stat.PPID] = append(children[stat.PPID], stat)
		}
	}
	return children, err == nil
}
