package crashes

import (
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"syscall"
	"testing"
	"time"
)

func TestBefore(t *testing.T) { Visit("Before"); t.Fail() }
func TestPanic(t *testing.T)  { Visit("Panic"); Divide(0) }
func TestGoroutine(t *testing.T) {
	go func() { Visit("Goroutine"); panic("lost") }()
	time.Sleep(time.Hour)
}
func TestExit(t *testing.T)     { Visit("Exit"); os.Exit(3) }
func TestExitZero(t *testing.T) { Visit("ExitZero"); os.Exit(0) }
func TestFatal(t *testing.T)    { Visit("Fatal"); new(sync.Mutex).Unlock() }
func TestDeadlock(t *testing.T) { Visit("Deadlock"); select {} }
func TestSkipped(t *testing.T)  { Visit("Before"); t.Skip() }

func TestOverflow(t *testing.T) {
	Visit("Overflow")
	debug.SetMaxStack(1 << 20)
	var deeper func()
	deeper = func() { deeper() }
	deeper()
}

func TestTable(t *testing.T) {
	ready := false
	t.Run("first", func(t *testing.T) { Visit("First"); ready = true; t.Fail() })
	t.Run("second", func(t *testing.T) { Visit("Second"); panic("second") })
	t.Run("again", func(t *testing.T) { panic("again") })
	t.Run("third", func(t *testing.T) {
		if t.Fail(); ready {
			Visit("Third")
		}
	})
}

func TestParent(t *testing.T) {
	t.Run("fine", func(*testing.T) {})
	t.Fail()
}

func TestNewNames(t *testing.T) {
	t.Run(fmt.Sprint(os.Getpid()), func(*testing.T) { panic("named anew") })
}

// A signal does not say which goroutine, and so which test, has ended the process.
func TestParallel(t *testing.T) {
	together, begun := flag.Lookup("test.parallel").Value.String() != "1", make(chan bool)
	t.Run("bystander", func(t *testing.T) {
		t.Parallel()
		if t.Fail(); together {
			begun <- true
			time.Sleep(time.Hour)
		}
		Visit("Bystander")
	})
	t.Run("killed", func(t *testing.T) {
		t.Parallel()
		if Visit("Killed"); together {
			<-begun
		}
		syscall.Kill(os.Getpid(), syscall.SIGKILL)
		time.Sleep(time.Hour)
	})
}

var late chan bool

func TestLate(t *testing.T) {
	late = make(chan bool)
	go func() { <-late; Visit("Late"); panic("late") }()
}

func TestVictim(t *testing.T) {
	if t.Fail(); late != nil {
		late <- true
		time.Sleep(time.Hour)
	}
	Visit("Victim")
}

func Example_panics() {
	Visit("Example")
	panic("example")
	// Output: something
}

func Example_after() {
	Visit("After")
	// Output: something
}
