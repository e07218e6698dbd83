//go:build unix

package child_test

import (
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
)

// newSession returns the attributes with which a child leaves the process group of its parent.
func newSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func TestWatchPassesSignalsOn(t *testing.T) {
	for sent, want := range map[os.Signal]child.Exit{
		syscall.SIGTERM: {Code: 143, Signaled: true},
		os.Kill:         killed,
	} {
		p := start(t, "echo", child.Options{})
		signals := make(chan os.Signal, 1)
		signals <- sent
		if err := p.Watch(t.Context(), child.Limits{Signals: signals}); err != nil {
			t.Error(err)
		}
		p.expectExit(t, want)
	}
}

func TestInterruptEndsTheTreeOfAProgramThatObeys(t *testing.T) {
	p := start(t, "keep-child-in-new-session", child.Options{})
	p.Interrupt(syscall.SIGTERM, time.Hour)
	p.expectExit(t, child.Exit{Code: 143, Signaled: true})
	p.awaitTreeEnd()
}

func TestTreeHasTheProgramAndItsDescendantsOnly(t *testing.T) {
	p := start(t, "keep-child-in-new-session", child.Options{})
	other := start(t, "echo", child.Options{})
	leaders := []int{p.pid}
	ids := child.TreeIDs(leaders)
	if len(ids) != 2 {
		t.Errorf("the tree has the processes %v, want the program and its child", ids)
	}
	for _, id := range ids {
		if !child.InTrees(id, leaders) || !child.InTrees(-id, leaders) {
			t.Errorf("process %d or its group is not in the tree", id)
		}
	}
	if child.InTrees(other.pid, leaders) || child.InTrees(-other.pid, leaders) {
		t.Error("another program is in the tree")
	}
	const variable = roleVariable + "=echo"
	if !child.HasVariable(-other.pid, variable) || child.HasVariable(p.pid, variable) {
		t.Errorf("only the other program should have %s", variable)
	}
}
