//go:build unix && !linux

package child

import (
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// readTable lists all processes. Without ps the list is empty, and only a program's process group ends with it.
func readTable() []tableEntry {
	output, _ := exec.Command("ps", "-A", "-o", "pid=,ppid=,pgid=,rss=,time=").Output()
	var table []tableEntry
	for line := range strings.Lines(string(output)) {
		var e tableEntry
		var kilobytes uint64
		var cpu string // minutes:seconds
		if _, err := fmt.Sscan(line, &e.id, &e.parent, &e.group, &kilobytes, &cpu); err != nil {
			continue
		}
		e.resident = kilobytes << 10
		e.cpu, _ = time.ParseDuration(strings.Replace(cpu, ":", "m", 1) + "s") // a time in another form counts as zero
		table = append(table, e)
	}
	return table
}

// hasVariable reports whether a process was started with NAME=value in its environment.
func hasVariable(pid int, variable string) bool {
	line, _ := exec.Command("ps", "-Eww", "-o", "command=", "-p", fmt.Sprint(pid)).Output() // the process may have ended
	return strings.Contains(strings.TrimSpace(string(line))+" ", " "+variable+" ")
}
