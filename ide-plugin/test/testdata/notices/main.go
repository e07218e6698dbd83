// Notices prints lines that are awkward to click on, and then answers each line that is typed, until "quit".
package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
)

func main() {
	fmt.Printf("\x1b[33mwarning\x1b[0m: the queue holds %s and then its tail\n", strings.Repeat("item ", 40))
	fmt.Println("main.go:3: looks like a compiler's message")
	fmt.Println("$(zap) **loud** [a](command:b)")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan() && lines.Text() != "quit"; {
		fmt.Printf("parcel of %d letters accepted\n", len(lines.Text()))
	}
}
