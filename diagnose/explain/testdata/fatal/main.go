// This program exits with 1 for two errors, from the same line. Each message has a time, a random word and the input.
package main

import (
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"strings"
)

func main() {
	input, _ := io.ReadAll(os.Stdin)
	if err := check(string(input)); err != nil {
		request := make([]byte, 12)
		for i := range request {
			request[i] = 'a' + rand.N[byte](26)
		}
		log.Fatalf("request %s: %v", request, err)
	}
}

func check(input string) error {
	if !strings.HasPrefix(input, "k=") {
		return fmt.Errorf("no key in %q", input)
	}
	if strings.Contains(input, "!") {
		return fmt.Errorf("forbidden sign in %q", input)
	}
	return nil
}
