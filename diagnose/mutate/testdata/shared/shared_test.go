package shared

import (
	"flag"
	"os"
	"syscall"
	"testing"
)

var dir = flag.String("dir", "", "")

// The second and the third run, which are the rehearsal, are sure to meet at a pipe.
func Test(t *testing.T) {
	Work(1)
	first := func(name string) bool { return os.Mkdir(*dir+"/"+name, 0o777) == nil }
	switch {
	case first("baseline"):
		syscall.Mkfifo(*dir+"/pipe", 0o666)
	case first("rehearsal"):
		os.ReadFile(*dir + "/pipe")
	case first("rival"):
		os.WriteFile(*dir+"/pipe", nil, 0)
		t.Fatal("it is taken")
	case first("lock"):
		os.Remove(*dir + "/lock")
	default:
		t.Fatal("it is taken")
	}
}
