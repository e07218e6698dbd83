// The tests in this folder run rtsearch as a user would. The test binary is on their PATH under
// the name rtsearch, so the command itself needs no build.
//
// Commands that need no terminal are tested by the scripts in testdata/script (script_test.go).
// The other tests drive a pseudo-terminal (terminal_test.go), or several processes at once
// (workspace_linux_test.go). isolation_test.go keeps the tests apart from each other and from the user.

package main

import (
	"flag"
	"log"
	"os"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rtsearch/rtsearch/instrument"
)

// The exit codes that the manual promises.
const (
	exitNotFound = 1
	exitTrouble  = 2
)

// hangTimeout only turns a hang into a failure that says what was awaited. No test that passes waits so long.
const hangTimeout = 3 * time.Minute

var long = flag.Bool("long", false,
	"also run what is slow by nature: long searches, repetitions, and further builds of the standard library")

// programs maps the names under which the test binary is on the PATH to what it does under each name.
var programs = map[string]func(){"rtsearch": main}

// sharedDir is a temporary folder that lasts for all tests. It holds the builds that they share.
var sharedDir string

func TestMain(m *testing.M) {
	instrument.Intercept() // below rtsearch exec, this executable also runs under the name go
	testscript.Main(withSharedDir{m}, programs)
}

// withSharedDir runs the tests while sharedDir exists. testscript.Main calls
// Run only in the process of the tests, and not in any of the programs.
type withSharedDir struct{ tests *testing.M }

func (w withSharedDir) Run() int {
	dir, err := os.MkdirTemp("", "rtsearch-test")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	sharedDir = dir
	return w.tests.Run()
}

// rounds returns how often to repeat a test that looks for a race: once, or n times under -long.
func rounds(n int) int {
	if *long {
		return n
	}
	return 1
}

// must ends the test if err is not nil.
func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
