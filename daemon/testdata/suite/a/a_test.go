package a

import (
	"strings"
	"testing"

	"example.com/subjects/suite/label"
)

func TestWidth(t *testing.T) {
	width := label.Width("a")
	if width != len(strings.ToLower("TAG-A")) {
		t.Fail()
	}
}
