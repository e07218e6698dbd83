package library

import "testing"

func TestSize(*testing.T)       { Safe(nil); Size(".") }
func TestTouch(*testing.T)      { Touch("."); Touch(".") }
func TestBackground(*testing.T) { Background(".") }
func TestRed(t *testing.T)      { t.Fail() }

// With a fault, this test crashes in its own code, which must not count.
func TestRead(*testing.T) {
	text, _ := Read("library.go")
	_ = text[0]
}
