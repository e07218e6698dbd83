package hanging

import (
	"testing"
	"time"
)

func TestHangs(*testing.T) {
	One()
	println("hanging on purpose")
	time.Sleep(time.Hour)
}
