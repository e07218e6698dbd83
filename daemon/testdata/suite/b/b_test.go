package b

import (
	"strings"
	"testing"

	"example.com/subjects/suite/label"
)

func TestWidth(t *testing.T) {
	width := label.Width("b")
	if width != len(strings.ToLower("TAG-B")) {
		t.Fail()
	}
}
