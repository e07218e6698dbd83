//go:build !linux

package child

import (
	"fmt"
	"os/exec"
	"strings"
)

func processes() (all []process) {
	table, _ := exec.Command("ps", "-A", "-o", "pid=,ppid=,pgid=,rss=").Output() // without it, a family is its group
	for line := range strings.Lines(string(table)) {
		var p process
		if _, err := fmt.Sscan(line, &p.id, &p.parent, &p.group, &p.resident); err == nil {
			p.resident <<= 10
			all = append(all, p)
		}
	}
	return all
}
