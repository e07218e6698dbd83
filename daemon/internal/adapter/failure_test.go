package adapter

import (
	"testing"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/recordfile"
)

func TestFailureLine(t *testing.T) {
	for _, test := range []struct{ stderr, stdout, want string }{
		{"starting\n\x1b[31mno luck\x1b[0m\n\n", "bye\n", "no luck"},
		{"flag provided but not defined: -x\nUsage of shop:\n  -db string\n    \trequired\n", "", "flag provided but not defined: -x"},
		{"panic: boom\n\ngoroutine 1 [running]:\nmain.main()\n\t/app/error.go:3\n", "", "panic: boom"},
		{"starting\n", "cannot open shop.db\nbye\n", "cannot open shop.db"},
		{"", "--- FAIL: TestA (0.00s)\nFAIL\n", "--- FAIL: TestA (0.00s)"},
		{"", "", ""},
	} {
		written := &record.Header{Kind: record.Written}
		r := &recordfile.Record{Entries: []recordfile.Entry{
			{Header: written, Name: record.Stderr, Text: test.stderr},
			{Header: written, Name: record.Stdout, Text: test.stdout},
		}}
		if got := failureLine(lastLines(r, record.Stderr), lastLines(r, record.Stdout)); got != test.want {
			t.Errorf("%+v gives %q", test, got)
		}
	}
}
