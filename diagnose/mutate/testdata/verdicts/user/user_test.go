package user

import (
	"flag"
	"testing"

	"example.com/subjects/verdicts"
)

var _ = flag.String("log", "", "")

func TestExport(t *testing.T) {
	var n int
	if verdicts.Export(&n); n != 5 {
		t.Fail()
	}
}
