// Ledger adds up its arguments. Tests depend on the numbers of its lines.
package main

import (
	"fmt"
	"os"
	"strconv"
)

func amount(entry string) (int, error) {
	start := 0
	for i := range len(entry) {
		if entry[i] == '=' {
			start = i + 1
		}
	}
	return strconv.Atoi(entry[start:])
}

func main() {
	heading := fmt.Sprintf("Adding %d entries", len(os.Args)-1)
	fmt.Println(heading)
	for _, entry := range os.Args[1:] {
		if _, err := amount(entry); err != nil {
			fmt.Println("skipped:", err)
		}
	}
}
