package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// heading starts a table, in Markdown.
func heading(columns ...any) {
	fmt.Println()
	row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func row(cells ...any) {
	for _, cell := range cells {
		switch cell := cell.(type) {
		case float64:
			fmt.Printf("| %.2f ", cell)
		case time.Duration:
			fmt.Printf("| %v ", cell.Round(time.Duration(math.Pow10(int(math.Log10(float64(cell+1)))-2))))
		default:
			fmt.Printf("| %v ", cell)
		}
	}
	fmt.Println("|")
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// compare lets measurements take turns, so that a busy moment of the machine hits them
// alike. It returns the median of each, and the median of its ratios to the first.
func compare(rounds int, measures ...func() time.Duration) (medians []time.Duration, ratios []float64) {
	samples := make([][]time.Duration, len(measures))
	for round := range rounds {
		for turn := range measures {
			i := (round + turn) % len(measures)
			samples[i] = append(samples[i], measures[i]())
		}
	}
	for _, own := range samples {
		var each []float64
		for round, sample := range own {
			each = append(each, ratio(sample, samples[0][round]))
		}
		medians, ratios = append(medians, median(own)), append(ratios, median(each))
	}
	return medians, ratios
}
