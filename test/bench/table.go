package main

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// printHeader starts a Markdown table with the given column titles.
func printHeader(titles ...any) {
	fmt.Println()
	printRow(titles...)
	fmt.Println(strings.Repeat("|---", len(titles)) + "|")
}

// printRow prints one row of a table. It rounds a float64 to two decimal places, and a
// duration to three significant digits.
func printRow(cells ...any) {
	for _, cell := range cells {
		switch cell := cell.(type) {
		case float64:
			fmt.Printf("| %.2f ", cell)
		case time.Duration:
			magnitude := int(math.Log10(float64(cell + 1))) // Adding 1 avoids the logarithm of zero.
			fmt.Printf("| %v ", cell.Round(time.Duration(math.Pow10(magnitude-2))))
		default:
			fmt.Printf("| %v ", cell)
		}
	}
	fmt.Println("|")
}
