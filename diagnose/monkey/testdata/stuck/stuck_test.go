package stuck

import (
	"testing"
	"time"
)

func TestHangs(*testing.T) { time.Sleep(time.Hour) }
