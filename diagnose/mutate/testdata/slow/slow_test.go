package slow

import (
	"testing"
	"time"
)

func TestOne(t *testing.T) {
	if One() != 1 {
		t.Fail()
	}
}

func TestSleeps(*testing.T) { time.Sleep(4 * time.Second) }

func TestWaitsForATimer(*testing.T) { <-time.After(4 * time.Second) }

func TestHangsAsleep(*testing.T) { time.Sleep(time.Hour) }

func TestHangsPolling(*testing.T) {
	for {
		time.Sleep(20 * time.Millisecond)
	}
}

func TestHangsSpinning(*testing.T) {
	for {
	}
}
