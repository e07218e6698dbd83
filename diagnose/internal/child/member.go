package child

import "slices"

// Members returns the ids of some processes, of the groups that they lead, and of all that those have started.
func Members(leaders []int) (ids []int) {
	for _, leader := range leaders {
		for _, p := range family(leader) {
			ids = append(ids, p.id)
		}
	}
	return ids
}

// InFamily reports whether a process is among the [Members]. A negative id stands for a group, as for kill(2).
func InFamily(id int, leaders []int) bool {
	return slices.ContainsFunc(leaders, func(leader int) bool {
		return slices.ContainsFunc(family(leader), func(p process) bool { return p.id == id || p.group == -id })
	})
}

// HasVariable reports whether a process, or any member of a group, was started with a NAME=value in its environment.
// A negative id stands for a group.
func HasVariable(id int, variable string) bool {
	return slices.ContainsFunc(processes(), func(p process) bool {
		return (p.id == id || p.group == -id) && hasVariable(p.id, variable)
	})
}
