// Eight goroutines read the text fifty times each, all at once.
package main

import (
	"os"
	"sync"
)

func main() {
	var start, done sync.WaitGroup
	start.Add(1)
	for range 8 {
		done.Go(func() {
			start.Wait()
			for range 50 {
				_ = len(os.Args[1])
			}
		})
	}
	start.Done()
	done.Wait()
}
