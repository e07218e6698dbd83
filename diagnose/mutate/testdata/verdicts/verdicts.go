package verdicts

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
	table[1] = 1          // want killed by ./verdicts:TestTable
}

func Add() {
	Count++  // want killed by ./verdicts:TestSecond/sub
	Unseen++ // want survived
}

func Never() {
	Count-- // want not covered
}

func Spin() {
	for n := 0; n < 3; {
		n++ // want timed out in ./verdicts:TestSpin
	}
}

func Lock(mu *sync.Mutex) {
	mu.Lock()
	defer mu.Unlock() // want timed out in ./verdicts:TestLock
}

func Crash() int {
	var p *int
	p = new(int) // want killed by ./verdicts:TestCrash: it crashes
	return *p
}

func Exit() {
	quit := true
	quit = false // want killed by ./verdicts:TestExit: it calls os.Exit
	if quit {
		os.Exit(0)
	}
}

func Tidy() {
	name := "precious.txt"
	name = "scratch.txt" // want killed by ./verdicts:TestTidy
	os.Remove(name)      // want survived
}

// Its test fails without the one before it.
func Load() bool {
	Loaded = true // want survived
	return Ready
}

func Export(n *int) {
	*n = 5 // want killed by ./verdicts/user:TestExport
}

func InChild(code *int) {
	*code = 0 // want killed by ./verdicts:TestChild
}
