package explain

import (
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
)

// newHangAnalysis returns an analysis of an input on which testdata/endings hangs in the named way.
// A hang is defined by a timeout, so these tests cannot do without one.
func newHangAnalysis(t *testing.T, input, way string) *analysis {
	t.Helper()
	config := endingsConfig(input, way)
	config.Timeout = DefaultTimeout
	return newTestAnalysis(t, config)
}

func TestEndlessLoopIsAHang(t *testing.T) {
	report := runUntilShrunk(t, newHangAnalysis(t, "Hello, world!\n", "loop"))
	checkShrunkToExclamationMark(t, report, crash.Hang, 26)
}

func TestEndlessWaitForAChildIsAHang(t *testing.T) {
	a := newHangAnalysis(t, "Hi!\n", "child")
	a.oracle.hangTimeoutSlack = 500 * time.Millisecond // each failing run waits this long
	checkShrunkToExclamationMark(t, runUntilShrunk(t, a), crash.Hang, 29)
}

// The program hangs on "!". On "#" it sleeps for 1.5 seconds, and then ends.
func TestSlowInputIsNoHang(t *testing.T) {
	newSlowAnalysis := func(t *testing.T) *analysis {
		a := newHangAnalysis(t, "!", "slow")
		a.oracle.hangTimeoutSlack = 100 * time.Millisecond
		return a
	}
	// The short timeout grows with the time of the quickest run. It has to stay well below the sleep.
	capTimeout := func(o *oracle) { o.timeout = min(o.timeout, 500*time.Millisecond) }

	t.Run("for the oracle", func(t *testing.T) {
		o := newSlowAnalysis(t).oracle
		o.beginStage(t.Context(), Checking)
		if err := o.reproduce(new(Report)); err != nil {
			t.Fatal(err)
		}
		if !o.fails("a!") {
			t.Error(`"a!" does not count as a hang`)
		}
		capTimeout(o)
		if o.fails("#") {
			t.Error(`"#" counts as a hang`)
		}
		checkFalseHangWasCleared(t, o)
	})
	t.Run("in the condition", func(t *testing.T) {
		skipUnlessLong(t)
		a := newSlowAnalysis(t)
		report := runUntil(t, a, func(p Progress) bool {
			if p.Stage == Generalising {
				capTimeout(a.oracle)
			}
			return hasCondition(a)
		})
		if holds := compileCondition(report); !holds("a!") || holds("#") {
			t.Errorf(`got %+v, want a condition that holds for "a!" and not for "#"`, report)
		}
		checkFalseHangWasCleared(t, a.oracle)
	})
}

// checkFalseHangWasCleared checks that some run has reached the short limits, and has ended with the whole timeout.
func checkFalseHangWasCleared(t *testing.T, o *oracle) {
	t.Helper()
	for _, hangs := range o.reallyHangs {
		if !hangs {
			return
		}
	}
	t.Errorf("no slow run has reached the short timeout of %v and then been cleared", o.timeout)
}
