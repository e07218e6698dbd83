// Eight goroutines make numbered texts, such as "tick 3 17", each at one site and
// once. The argument says how many each makes; with 0 they never stop.
package main

import (
	"fmt"
	"os"
	"strconv"
	"sync"
)

func consume(string) {}

func main() {
	limit, _ := strconv.Atoi(os.Args[1])
	var start, done sync.WaitGroup
	start.Add(1)
	for g := range 8 {
		done.Go(func() {
			start.Wait()
			for n := 0; n < limit || limit == 0; n++ {
				consume(fmt.Sprintf("%cick %d %d", 't', g, n))
			}
		})
	}
	start.Done()
	done.Wait()
}
