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

// The program hangs on "!". On "#" it sleeps for longer than the short limits allow, and then ends.
func TestSlowInputIsNoHang(t *testing.T) {
	newSlowAnalysis := func(t *testing.T) *analysis {
		a := newHangAnalysis(t, "!", "slow")
		a.oracle.hangTimeoutSlack = 100 * time.Millisecond
		return a
	}
	t.Run("for the oracle", func(t *testing.T) {
		o := newSlowAnalysis(t).oracle
		o.beginStage(t.Context(), Checking)
		if err := o.reproduce(new(Report)); err != nil {
			t.Fatal(err)
		}
		if !o.fails("a!") {
			t.Error(`"a!" does not count as a hang`)
		}
		if o.fails("#") {
			t.Error(`"#" counts as a hang`)
		}
	})
	t.Run("in the condition", func(t *testing.T) {
		skipUnlessLong(t)
		report := runUntilFirstCondition(t, newSlowAnalysis(t))
		if holds := compileCondition(report); !holds("a!") || holds("#") {
			t.Errorf(`got %+v, want a condition that holds for "a!" and not for "#"`, report)
		}
	})
}
