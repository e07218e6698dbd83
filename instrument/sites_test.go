package instrument_test

import (
	"os"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

func TestEachSiteWithNoProbeHasItsReason(t *testing.T) {
	testenv.SkipIfShort(t)
	table, err := instrument.Sites(t.Context(), nil, instrument.Options{Dir: "testdata/unprobed"})
	if err != nil {
		t.Fatal(err)
	}
	reasons := make(map[int]string)
	for _, s := range table.All() {
		reasons[s.Line] += s.Unprobed
	}
	src, err := os.ReadFile("testdata/unprobed/unprobed.go")
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(string(src), "\n") {
		if _, want, _ := strings.Cut(line, "// want "); reasons[i+1] != want {
			t.Errorf("line %d: got %q, want %q", i+1, reasons[i+1], want)
		}
	}
}
