// Package held has a mutant that hangs while it holds a lock, which the runs of the other mutants need.
package held

func Work() (right, stuck bool) {
	stuck = true  // want survived
	right = true  // want killed by Test
	stuck = false // want timed out in Test
	return
}
