//go:build !linux

package child

import (
	"fmt"
	"os/exec"
	"strings"
	"time"
)

func processes() (all []process) {
	table, _ := exec.Command("ps", "-A", "-o", "pid=,ppid=,pgid=,rss=,time=").Output() // without it, a family is its group
	for line := range strings.Lines(string(table)) {
		var p process
		var cpu string // as minutes:seconds
		if _, err := fmt.Sscan(line, &p.id, &p.parent, &p.group, &p.resident, &cpu); err == nil {
			p.resident <<= 10
			p.cpu, _ = time.ParseDuration(strings.Replace(cpu, ":", "m", 1) + "s") // in another form, it counts as idle
			all = append(all, p)
		}
	}
	return all
}

func hasVariable(pid int, variable string) bool {
	line, _ := exec.Command("ps", "-Eww", "-o", "command=", "-p", fmt.Sprint(pid)).Output() // the process may have ended
	return strings.Contains(strings.TrimSpace(string(line))+" ", " "+variable+" ")
}
