package pure

import "testing"

func TestCallsNothing(*testing.T) {}
