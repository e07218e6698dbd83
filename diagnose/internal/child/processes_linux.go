package child

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

func processes() (all []process) {
	entries, _ := os.ReadDir("/proc") // without it, a family is its group
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		const parent, group, times, pages = 1, 2, 11, 21 // counted from after the name, which can hold anything
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > pages {
			number := func(i int) int { n, _ := strconv.Atoi(fields[i]); return n }
			// The times are the user's and the system's, of the process and of the children that it has waited for.
			const tick = 10 * time.Millisecond // the unit of /proc on every architecture that Go has
			cpu := tick * time.Duration(number(times)+number(times+1)+number(times+2)+number(times+3))
			all = append(all, process{id, number(parent), number(group), uint64(number(pages) * os.Getpagesize()), cpu})
		}
	}
	return all
}

func hasVariable(pid int, variable string) bool {
	environment, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ") // the process may have ended
	return slices.Contains(strings.Split(string(environment), "\x00"), variable)
}
