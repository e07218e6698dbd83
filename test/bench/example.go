package main

import "time"

// example times the README's search, when nothing has changed since the previous search.
func (b *bench) example() {
	find := func() time.Duration {
		return timeRun(command(b.rootDir, *rtsearch, "find", "--max", "1", "Only 3 left", "./examples/shop", "--", "-get", "/products/kettle"))
	}
	find() // This fills the caches.
	medians, _ := compare(9, find)
	printHeader("Example", "Time")
	printRow("From the command to its end, at the first match", medians[0])
}
