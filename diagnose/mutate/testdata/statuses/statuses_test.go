package statuses

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
)

var log = flag.String("log", "", "the file in which tests note that they have begun")

// begin appends a line to the log, with the id of the mutant that is on and the name of the test.
func begin(t *testing.T) {
	f, _ := os.OpenFile(*log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	fmt.Fprintln(f, os.Getenv("RTSEARCH_MUTANT"), t.Name())
	f.Close()
}

func expect(t *testing.T, ok bool) {
	if !ok {
		t.Fail()
	}
}

func TestTable(t *testing.T) { begin(t); expect(t, table[1] == 1) }
func TestFirst(t *testing.T) { begin(t); Add() }

func TestSecond(t *testing.T) {
	begin(t)
	Add()
	t.Run("sub", func(t *testing.T) { expect(t, Count > 0) })
}

func TestThird(t *testing.T) { begin(t); Add() }

func TestLock(t *testing.T)  { mu := new(sync.Mutex); Lock(mu); Lock(mu) }
func TestCrash(t *testing.T) { Crash() }
func TestExit(t *testing.T)  { Exit() }
func TestReady(t *testing.T) { Ready = true }
func TestLoad(t *testing.T)  { expect(t, Load()) }

func TestTidy(t *testing.T) {
	Tidy()
	_, err := os.Stat("precious.txt")
	expect(t, err == nil)
}

// TestChild starts its own binary again, and only that child reaches the mutant.
func TestChild(t *testing.T) {
	if code := 3; os.Getenv("CHILD") != "" {
		InChild(&code)
		os.Exit(code)
	}
	child := exec.Command(os.Args[0], "-test.run=TestChild")
	child.Env = append(os.Environ(), "CHILD=1")
	expect(t, child.Run() == nil)
}
