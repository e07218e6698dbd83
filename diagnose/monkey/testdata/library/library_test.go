package library

import "testing"

func TestSize(*testing.T)       { Safe(nil); Size(".") }
func TestTouch(*testing.T)      { Touch("."); Touch(".") }
func TestBackground(*testing.T) { Background(".") }
func TestRed(t *testing.T)      { t.Fail() }

// Its own crash is not the library's.
func TestRead(*testing.T) {
	text, _ := Read("library.go")
	_ = text[0]
}
