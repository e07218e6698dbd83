package main

import (
	"cmp"
	"slices"
	"time"
)

// A measurement does some work once, and returns how long the work took.
type measurement func() time.Duration

// compare takes each measurement once in each round. The measurements take turns, and each
// round starts with a different one, so that other load on the machine affects them all alike.
//
// medians[i] is the median time of measurement i. ratios[i] is the median, over the rounds,
// of its time divided by the time of measurement 0 in the same round.
func compare(rounds int, measurements ...measurement) (medians []time.Duration, ratios []float64) {
	times := make([][]time.Duration, len(measurements)) // by measurement, and then by round
	for round := range rounds {
		for turn := range measurements {
			i := (round + turn) % len(measurements)
			times[i] = append(times[i], measurements[i]())
		}
	}
	for i := range measurements {
		var roundRatios []float64
		for round := range rounds {
			roundRatios = append(roundRatios, ratio(times[i][round], times[0][round]))
		}
		medians = append(medians, median(times[i]))
		ratios = append(ratios, median(roundRatios))
	}
	return medians, ratios
}

// precededBy returns a measurement that calls prepare, which is not timed, and then measure.
func precededBy(prepare func(), measure measurement) measurement {
	return func() time.Duration {
		prepare()
		return measure()
	}
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

// median returns the middle value, or the larger of the two middle values.
func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }
