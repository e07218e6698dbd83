// Command flood writes far more than a record holds, with a few rare lines in between.
package main

import (
	"fmt"
	"strings"
)

func say(format string, args ...any) { fmt.Printf(format+"\n", args...) }

func main() {
	padding := strings.Repeat("-", 2000)
	for round := range 30 {
		say("tide %d has turned", round)
		for i := range 1000 {
			say("wave %d of the flood %s", round*1000+i, padding)
		}
	}
}
