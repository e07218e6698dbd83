package hanging

import (
	"testing"
	"time"
)

func TestHangs(*testing.T) {
	One()
	time.Sleep(time.Hour)
}
