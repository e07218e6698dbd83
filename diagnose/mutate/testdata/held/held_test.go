package held

import (
	"flag"
	"os"
	"syscall"
	"testing"
	"time"
)

var dir = flag.String("dir", "", "the folder through which the runs of the test signal to each other")

// await waits until a file exists.
func await(name string) {
	for {
		if _, err := os.Stat(*dir + name); err == nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// Test needs a lock, as a real test might need a port. The mutant that is stuck takes the lock once another mutant
// has failed and its control has passed, and never releases it. The harmless mutant waits for that, and so fails.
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
		println("hanging on purpose")
		time.Sleep(time.Hour)
		lock.Close() // or the garbage collector could close it earlier
	case os.Getenv("RTSEARCH_MUTANT") != "":
		await("/held")
	}
	if syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil {
		t.Fatal("it is taken")
	}
	os.Rename(*dir+"/killed", *dir+"/controlled")
}
