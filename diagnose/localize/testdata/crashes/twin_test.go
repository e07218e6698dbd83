package crashes_test

import "testing"

// The other package has a test of this name, which fails.
func TestBefore(*testing.T) {}
