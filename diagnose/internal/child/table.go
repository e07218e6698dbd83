//go:build unix

package child

// This file finds the tree of a program: the program, its process group, and their descendants.

import (
	"slices"
	"time"
)

// A tableEntry describes one process in the system's table of processes.
type tableEntry struct {
	id, parent, group int
	resident          uint64        // bytes of memory
	cpu               time.Duration // processor time used so far
}

// isTarget reports whether kill(2) would reach the process, given a process's id or a group's negated id.
func (e tableEntry) isTarget(target int) bool { return e.id == target || e.group == -target }

// treeOf returns the process with the id leader, the members of the group with that id, and their descendants.
func treeOf(leader int) []tableEntry {
	table := readTable()
	inTree := map[int]bool{leader: true}
	for grown := true; grown; {
		grown = false
		for _, e := range table {
			if !inTree[e.id] && (e.group == leader || inTree[e.parent]) {
				inTree[e.id] = true
				grown = true
			}
		}
	}
	return slices.DeleteFunc(table, func(e tableEntry) bool { return !inTree[e.id] })
}

// TreeIDs returns the ids of all processes in the trees of the given leaders.
func TreeIDs(leaders []int) []int {
	var ids []int
	for _, leader := range leaders {
		for _, e := range treeOf(leader) {
			ids = append(ids, e.id)
		}
	}
	return ids
}

// InTrees reports whether the target is in the tree of one of the leaders. As for kill(2),
// a negative target stands for a process group. One member of the group is then enough.
func InTrees(target int, leaders []int) bool {
	return slices.ContainsFunc(leaders, func(leader int) bool {
		return slices.ContainsFunc(treeOf(leader), func(e tableEntry) bool { return e.isTarget(target) })
	})
}

// HasVariable reports whether the target was started with a variable, given as NAME=value,
// in its environment. The target is a process or a group, as for [InTrees].
func HasVariable(target int, variable string) bool {
	return slices.ContainsFunc(readTable(), func(e tableEntry) bool {
		return e.isTarget(target) && hasVariable(e.id, variable)
	})
}
