package user

import (
	"flag"
	"testing"

	"example.com/subjects/statuses"
)

// Every test binary gets the same arguments.
var _ = flag.String("log", "", "")

func TestExport(t *testing.T) {
	var n int
	statuses.Export(&n)
	if n != 5 {
		t.Fail()
	}
}
