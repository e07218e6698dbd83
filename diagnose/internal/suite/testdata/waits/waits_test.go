package waits

import (
	"testing"
	"time"
)

func TestSleeps(*testing.T) { time.Sleep(9 * time.Minute) }

func TestWaitsForATimer(*testing.T) { <-time.After(9 * time.Minute) }
