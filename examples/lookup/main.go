// Lookup reads a query such as "id=42&lang=en", and prints the number of the order. It has a bug, for explain to find.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"strings"
)

func main() {
	query, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	rest, ok := strings.CutPrefix(string(query), "id=")
	if !ok {
		log.Fatal("the query has no id")
	}
	var digits [8]byte
	n := 0
	for n < len(rest) && '0' <= rest[n] && rest[n] <= '9' {
		digits[n] = rest[n]
		n++
	}
	fmt.Printf("order %s\n", digits[:n])
}
