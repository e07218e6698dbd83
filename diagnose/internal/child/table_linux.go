package child

import (
	"slices"
	"time"

	"github.com/prometheus/procfs"
)

// clockTick is the unit of the times in /proc, on every architecture that Go supports.
const clockTick = 10 * time.Millisecond

// readTable lists all processes. Without /proc the list is empty, and only a program's process group ends with it.
func readTable() []tableEntry {
	processes, _ := procfs.AllProcs()
	var table []tableEntry
	for _, p := range processes {
		stat, err := p.Stat()
		if err != nil { // the process has ended
			continue
		}
		// CUTime and CSTime belong to the children that the process has waited for.
		ticks := int(stat.UTime+stat.STime) + stat.CUTime + stat.CSTime
		table = append(table, tableEntry{
			id:       p.PID,
			parent:   stat.PPID,
			group:    stat.PGRP,
			resident: uint64(stat.ResidentMemory()),
			cpu:      time.Duration(ticks) * clockTick,
		})
	}
	return table
}

// hasVariable reports whether a process was started with NAME=value in its environment.
func hasVariable(pid int, variable string) bool {
	p, err := procfs.NewProc(pid)
	if err != nil { // the process has ended
		return false
	}
	environment, _ := p.Environ()
	return slices.Contains(environment, variable)
}
