// Package forms has statements of each form. Their comments say whether the test reaches them.
package forms

import "slices"

var hook = func() int { return 1 } // want Test

func empty() {}

func first[T any](list []T) T { return list[0] } // want Test

func Run(n int) (total int) {
	const two = 2 // want none
	type pair [two]int
	var zero pair    // want none
	var one = hook() // want Test
	defer func() {   // want Test
		total++ // want Test
	}()
outer:
	for { // want Test
		for i := range slices.Values([]int{1, 2}) { // want Test
			if i == n { // want Test
				panic(i) // want none
			} else if i == 1 { // want Test
				continue // want Test
			} else {
				break outer // want Test
			}
		}
	}
	if total == 0 { // want Test
		goto again // want Test
	}
	total-- // want none
again:
	total += first(zero[:]) + // want Test
		one
	switch { // want Test
	case total == 1:
		empty()     // want Test
		fallthrough // want Test
	default:
		{
			total++ // want Test
		}
	}
	done := make(chan int, 1) // want Test
	done <- 1                 // want Test
	select {                  // want Test
	case v := <-done:
		total += v // want Test
	default:
	}
	switch any(n).(type) { // want Test
	case string:
		return 0 // want none
	}
	return total // want Test
}
