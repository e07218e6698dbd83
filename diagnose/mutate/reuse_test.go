package mutate

import (
	"os"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
)

func TestReuseSeesWhatChildrenAndInitialisersRead(t *testing.T) {
	const variable = "UNLOGGED_EXTRA" // which no other test reads
	m := newModule(t)
	defer os.Unsetenv(variable)
	for _, step := range []struct {
		name   string
		change func()
		want   string
	}{
		{"at first", func() {}, "Large"},
		{"no change", func() {}, ""},
		{"a file that the source names", func() { m.write("unlogged/named.txt", "abc\n") }, "Large!"},
		{"a variable", func() { m.check(os.Setenv(variable, "x")) }, "Large"},
		{"a file in testdata", func() { m.write("unlogged/testdata/input", "") }, "Large!"},
	} {
		step.change()
		if got := tried(m.run("unlogged", Config{Operators: []site.Operator{site.Boundary}})); got != step.want {
			t.Errorf("%s: tried %q, want %q", step.name, got, step.want)
		}
	}
}
