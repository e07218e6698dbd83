// Command flood makes and writes far more than a record holds, with a few rare lines in between.
package main

import (
	"fmt"
	"net/http/httptest"
	"strings"
)

func say(format string, args ...any) { fmt.Printf(format+"\n", args...) }

func main() {
	padding := strings.Repeat("-", 2000)
	for round := range 30 {
		for i := range 1000 {
			n := round*1000 + i
			key := fmt.Sprintf("k%dey", n)
			w := httptest.NewRecorder()
			w.Header().Set("X-Key", key+" "+padding[:700])
			w.WriteHeader(200)
			if i == 500 {
				say("tide %d has turned for %s", round, key)
			}
			say("wave %d of the flood %s", n, padding)
		}
	}
}
