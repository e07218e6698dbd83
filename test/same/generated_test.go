package same

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/instrument"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first generated program")
	programs  = flag.Uint64("programs", 4, "how many programs to generate")
)

// TestGenerated compares random programs with and without probes, and their matches with those of --exact.
func TestGenerated(t *testing.T) {
	prelude, err := os.ReadFile("testdata/prelude.go")
	check(t, err)
	for i := range *programs {
		seed := *firstSeed + i
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			source, optimize := string(prelude)+generate(seed, 40), seed%2 == 0
			dir, flags := module(t, "main.go", source), "-gcflags=-N -l"
			if optimize {
				flags = "-gcflags="
			}
			if built := runPlain(t, dir, "go", "build", flags, "-o", "plain", "."); built.exit != 0 {
				t.Fatal(built.stderr)
			}
			binary, want := build(t, ".", instrument.Options{Dir: dir, Optimize: optimize, Kind: buildKind(seed%4 == 0)}), runPlain(t, dir, "./plain")
			for _, q := range []query.Query{{Text: "k7"}, {Text: `^(up|te?xt)|t.$`, Regexp: true}} {
				compareOutput(t, source, compareWithExact(t, binary, q), want)
			}
		})
	}
}

// compareOutput shows the first function that has behaved differently. Each prints one line.
func compareOutput(t *testing.T, source string, got, want outcome) {
	if got == want && want.exit == 0 {
		return
	}
	gotLines := strings.Split(got.stdout, "\n")
	for i, line := range strings.Split(want.stdout, "\n") {
		if i < len(gotLines) && gotLines[i] != line {
			name, _, _ := strings.Cut(line, ":")
			before, function, _ := strings.Cut(source, "func "+name+"(")
			function, _, _ = strings.Cut(function, "\nfunc f")
			t.Fatalf("probed: %s\nplain:  %s\nfrom line %d:\nfunc %s(%s", gotLines[i], line, 1+strings.Count(before, "\n"), name, function)
		}
	}
	t.Fatalf("probed: exit code %d, %s\nplain: exit code %d, %s", got.exit, got.stderr, want.exit, want.stderr)
}
