package main

import (
	"fmt"
	"log"
	"time"
)

// matches measures the cost of a match, in a loop where every evaluation matches.
func (b *bench) matches() {
	printHeader("Every evaluation matches", "Evaluations", "Each", "Millions a second", "Peak memory")
	report := func(title string, evaluations int, took time.Duration, memory string) {
		millionsPerSecond := float64(evaluations) / took.Seconds() / 1e6
		printRow(title, evaluations, took/time.Duration(evaluations), fmt.Sprintf("%.3g", millionsPerSecond), memory)
	}
	for _, evaluations := range []int{5e6, 50e6} {
		s := b.startTrace([]string{"sloe-42"}, b.probedWork())
		took := s.ask("matches", evaluations)
		counted := s.stop()
		// The workload also matches a few times while it prepares its input.
		if counted < evaluations || counted > evaluations+100 {
			log.Panicf("the trace has counted %d matches of %d", counted, evaluations)
		}
		// The peak is the larger of rtsearch's memory and the program's memory.
		report("trace", evaluations, took, fmt.Sprint(peakMegabytes(s.cmd), " MB"))
	}
	const breakpointHits = 5000
	report("A Delve breakpoint, whose condition is false", breakpointHits, b.timeConditionalBreakpoint(breakpointHits), "")
}
