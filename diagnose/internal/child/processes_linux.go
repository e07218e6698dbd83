package child

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

func processes() (all []process) {
	entries, _ := os.ReadDir("/proc") // without it, a family is its group
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		const parent, group, pages = 1, 2, 21 // counted from after the name, which can hold anything
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > pages {
			number := func(i int) int { n, _ := strconv.Atoi(fields[i]); return n }
			all = append(all, process{id, number(parent), number(group), uint64(number(pages) * os.Getpagesize())})
		}
	}
	return all
}
