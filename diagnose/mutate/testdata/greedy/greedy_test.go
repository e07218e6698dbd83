package greedy

import (
	"runtime"
	"testing"
	"time"
)

func TestEat(t *testing.T) {
	if held := Eat(); len(held) > 1 {
		time.Sleep(time.Hour) // until a limit ends it
		runtime.KeepAlive(held)
	}
}
