package session_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// Steps must show the same lines and variables as they do without the probes of errors.
func TestSteppingNeverShowsTheProbeOfAnError(t *testing.T) {
	s := launch(t, testProgram(t, "errors", "plum"), "plum")
	nextStop(t, s, api.Every)
	const want = "24(size) 14(n) 15(n) 10(n) 11(n) 15(n) 24(size) 27(err,n,size) 10(n) 11(n) 27(err,n,size) " +
		"28(err,n,size) 10(n) 11(n) 28(err,n,size) 20(n) 28(err,n,size) 30(err,n,size) 8(q) 30(err,n,size) 31(err,n,size)"
	var got []string
	for range strings.FieldsSeq(want) {
		stop, err := takeStep(t, s, api.In)
		if err != nil || stop.Reason != api.AtStep {
			t.Fatalf("after %q, Step = %+v, %v", got, stop, err)
		}
		locals, err := s.Locals(api.Scope{})
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, v := range locals {
			names = append(names, v.Name)
		}
		slices.Sort(names)
		got = append(got, fmt.Sprintf("%d(%s)", stop.Frames[0].Line, strings.Join(names, ",")))
	}
	if got := strings.Join(got, " "); got != want {
		t.Errorf("stepped through\n%s, want\n%s", got, want)
	}
}
