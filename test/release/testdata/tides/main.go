// Tides stands for a user's own program.
package main

import (
	_ "embed"
	"fmt"
	"strings"
)

//go:embed harbours.txt
var harbours string

// forecast makes a text that no file holds.
func forecast(harbour string, hour int) string {
	return fmt.Sprintf("%s: high water at %d", harbour, hour)
}

func main() {
	for i, harbour := range strings.Fields(harbours) {
		fmt.Println(forecast(harbour, 6+i))
	}
}
