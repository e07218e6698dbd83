// The program fills the disk of its temporary folder, and then does more for rtsearch to record.
package main

import (
	"fmt"
	"io"
	"os"
	"strings"
)

// fill takes all room that is left, until the process ends.
func fill() (keep *os.File) {
	f, err := os.CreateTemp("", "")
	if err != nil {
		return nil
	}
	os.Remove(f.Name())
	for size := 1 << 20; size > 0; size /= 16 {
		for block := make([]byte, size); err == nil; {
			_, err = f.Write(block)
		}
		err = nil
	}
	return f
}

func classify(n int) int {
	if n%2 == 0 {
		return n / 2
	}
	return n + 1
}

func main() {
	fmt.Println(strings.ToLower("EARLY PLUM"))
	if len(os.Args) > 1 {
		defer fill().Close()
	}
	fmt.Println(strings.ToLower("LATE PLUM"))
	input, _ := io.ReadAll(os.Stdin)
	n := len(input)
	// Enough conditions to need another page.
	if n == 101 || n == 102 || n == 103 || n == 104 || n == 105 || n == 106 || n == 107 || n == 108 || n == 109 || n == 110 || n == 3 {
		panic(classify(n))
	}
	fmt.Println("finished")
}
