// Package statuses has a mutant for each way to be killed or to survive.
package statuses

import (
	"os"
	"sync"
)

var (
	table         map[int]int
	Ready, Loaded bool
	Count, Unseen int
)

func init() {
	table = map[int]int{} // want killed: trivial, it crashes at start-up
	table[1] = 1          // want killed by ./statuses:TestTable
}

func Add() {
	Count++  // want killed by ./statuses:TestSecond/sub
	Unseen++ // want survived
}

func Never() {
	Count-- // want not covered
}

func Lock(mu *sync.Mutex) {
	mu.Lock()
	defer mu.Unlock() // want timed out in ./statuses:TestLock
}

func Crash() int {
	var p *int
	p = new(int) // want killed by ./statuses:TestCrash: it crashes
	return *p
}

func Exit() {
	quit := true
	quit = false // want killed by ./statuses:TestExit: it calls os.Exit
	if quit {
		os.Exit(0)
	}
}

func Tidy() {
	name := "precious.txt"
	name = "scratch.txt" // want killed by ./statuses:TestTidy
	os.Remove(name)      // want survived
}

// TestLoad fails unless TestReady has run, which does not reach this mutant.
func Load() bool {
	Loaded = true // want survived
	return Ready
}

func Export(n *int) {
	*n = 5 // want killed by ./statuses/user:TestExport
}

func InChild(code *int) {
	*code = 0 // want killed by ./statuses:TestChild
}
