package main

import (
	"os"
	"strconv"
)

func main() {
	count, _ := strconv.Atoi(os.Args[1])
	for i := range count {
		text := "plum " + strconv.Itoa(1000+i) + "."
		if i == count-1 {
			last = text
		}
	}
}

var last string

// The program makes as many different texts as its argument says, and keeps the last.
// Tests depend on the numbers of the lines above.
