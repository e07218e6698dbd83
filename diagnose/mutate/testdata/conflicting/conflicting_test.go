package conflicting

import (
	"flag"
	"os"
	"syscall"
	"testing"
)

var dir = flag.String("dir", "", "the folder through which the runs of the test signal to each other")

// Test fails if another run of it is under way. Runs are too short to overlap reliably by themselves, so the first
// run after the baseline waits at a named pipe until a second run has begun.
func Test(t *testing.T) {
	Work(1)
	isFirstToClaim := func(name string) bool { return os.Mkdir(*dir+"/"+name, 0o777) == nil }
	switch {
	case isFirstToClaim("baseline"):
		syscall.Mkfifo(*dir+"/pipe", 0o666)
	case isFirstToClaim("waiter"):
		os.ReadFile(*dir + "/pipe")
	case isFirstToClaim("rival"):
		os.WriteFile(*dir+"/pipe", nil, 0)
		t.Fatal("it is taken")
	case isFirstToClaim("lock"):
		os.Remove(*dir + "/lock")
	default:
		t.Fatal("it is taken")
	}
}
