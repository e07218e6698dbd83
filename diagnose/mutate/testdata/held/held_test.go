package held

import (
	"flag"
	"os"
	"runtime"
	"syscall"
	"testing"
)

var dir = flag.String("dir", "", "")

func await(name string) {
	for _, err := os.Stat(*dir + name); err != nil; _, err = os.Stat(*dir + name) {
		runtime.Gosched()
	}
}

// A lock stands for a port. The mutant that loops takes it once a control has passed, and keeps it from the survivor.
func Test(t *testing.T) {
	lock, _ := os.Create(*dir + "/lock")
	right, stuck := Work()
	switch {
	case !right:
		os.Mkdir(*dir+"/killed", 0o777)
		t.FailNow()
	case stuck:
		await("/controlled")
		syscall.Flock(int(lock.Fd()), syscall.LOCK_EX)
		os.Mkdir(*dir+"/held", 0o777)
		await("/never")
		lock.Close()
	case os.Getenv("RTSEARCH_MUTANT") != "":
		await("/held")
	}
	if syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil {
		t.Fatal("it is taken")
	}
	os.Rename(*dir+"/killed", *dir+"/controlled")
}
