// Package crashes has a line for each test. Each test that does not end its process fails.
package crashes

import "sync/atomic"

var sink atomic.Int64

func Visit(way string) {
	switch way {
	case "Before":
		sink.Add(1) // want TestBefore
	case "Panic":
		sink.Add(1) // want TestPanic
	case "Goroutine":
		sink.Add(1) // want TestGoroutine
	case "Exit":
		sink.Add(1) // want TestExit
	case "ExitZero":
		sink.Add(1) // want TestExitZero
	case "Fatal":
		sink.Add(1) // want TestFatal
	case "Overflow":
		sink.Add(1) // want TestOverflow
	case "Deadlock":
		sink.Add(1) // want TestDeadlock
	case "First":
		sink.Add(1) // want TestTable/first
	case "Second":
		sink.Add(1) // want TestTable/second
	case "Third":
		sink.Add(1) // want TestTable/third
	case "Killed":
		sink.Add(1) // want TestParallel/killed
	case "Bystander":
		sink.Add(1) // want TestParallel/bystander
	case "Late":
		sink.Add(1) // want TestLate
	case "Victim":
		sink.Add(1) // want TestVictim
	case "Example":
		sink.Add(1) // want Example_panics
	case "After":
		sink.Add(1) // want Example_after
	}
}

func Divide(n int) {
	n = 1 / n   // want TestPanic
	sink.Add(1) // want none
}
