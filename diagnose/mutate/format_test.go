package mutate

// The files testdata/*.jsonl are results that earlier builds of rtsearch have stored. They must never be
// regenerated. The files named after a commit were written by a build of that commit, and only the root folder
// was renamed in them.

import (
	"io"
	"strings"
	"testing"
)

func TestStoredResultsOpenWhole(t *testing.T) {
	for _, name := range []string{"version1", "d726b14", "d726b14-shard1", "d726b14-shard2"} {
		t.Run(name, func(t *testing.T) {
			stored := readFile(t, "testdata/"+name+".jsonl")
			report := decode(t, stored)
			// Nothing has been lost if the report is written again byte for byte, with its patches and its score.
			if again := encode(t, report); again != stored {
				t.Errorf("the report is written again as\n%s", again)
			}
			check(t, report.WriteHTML(io.Discard))
			check(t, report.WriteStryker(io.Discard))
		})
	}
}

func TestDamagedResultsAreRejected(t *testing.T) {
	whole := readFile(t, "testdata/version1.jsonl")
	replace := func(old, replacement string) string { return strings.Replace(whole, old, replacement, 1) }
	for _, test := range []struct{ name, text, wantError string }{
		{"an empty file", "", "not what"},
		{"no header", "{}", "not what"},
		{"a later version", replace(`"version":1`, `"version":2`), "newer"},
		{"no score", whole[:strings.LastIndex(whole, `{"event"`)], "cut short"},
		{"two reports", whole + whole, "several"},
		{"half a line", whole[:len(whole)-9], "is damaged"},
		{"an edit past the end", replace(`"end":`, `"end":99`), "is damaged"},
		{"a line past the end", replace(`"endLine":`, `"endLine":99`), "is damaged"},
		{"an unknown status", replace(`"status":"`, `"status":"un`), "is damaged"},
	} {
		_, err := Read(strings.NewReader(test.text))
		if err == nil || !strings.Contains(err.Error(), test.wantError) {
			t.Errorf("%s: the error is %v, want %q", test.name, err, test.wantError)
		}
	}
}
