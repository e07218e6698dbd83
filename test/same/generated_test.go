package same

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

var (
	firstSeed    = flag.Uint64("seed", 1, "the seed of the first generated program")
	programCount = flag.Uint64("programs", 4, "how many programs to generate")
)

// This test runs random programs with and without probes. It also compares their matches
// with and without shortcuts.
func TestGeneratedProgramsBehaveTheSame(t *testing.T) {
	testenv.SkipIfShort(t)
	prelude := readFile(t, "testdata/prelude.go")
	for i := range *programCount {
		seed := *firstSeed + i
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			const functions = 40
			source := prelude + generateFunctions(seed, functions)
			dir := createModule(t, "main.go", source)

			// The seed also chooses the kind of build, so that any four seeds in a row cover all kinds.
			options := instrument.Options{Dir: dir, Optimize: seed%2 == 0, Kind: buildKind(seed%4 == 0)}
			gcflags := "-gcflags=-N -l"
			if options.Optimize {
				gcflags = "-gcflags="
			}
			if built := runCommand(t, dir, "go", "build", gcflags, "-o", "plain", "."); built.exitCode != 0 {
				t.Fatal(built.stderr)
			}
			plain := runCommand(t, dir, "./plain")
			binary := buildProbed(t, ".", options)
			for _, q := range []query.Query{{Text: "k7", AsShown: true}, {Text: `^(up|te?xt)|t.$`, Regexp: true}} {
				probed := compareWithExact(t, binary, q)
				compareGeneratedOutput(t, source, probed, plain)
			}
		})
	}
}

// compareGeneratedOutput ends the test unless both runs of a generated program have succeeded with
// the same output. Each function prints one line that starts with its name, so the failure shows the
// first function that differs.
func compareGeneratedOutput(t *testing.T, source string, probed, plain outcome) {
	if probed == plain && plain.exitCode == 0 {
		return
	}
	probedLines := strings.Split(probed.stdout, "\n")
	for i, plainLine := range strings.Split(plain.stdout, "\n") {
		if i < len(probedLines) && probedLines[i] != plainLine {
			name, _, _ := strings.Cut(plainLine, ":")
			t.Fatalf("probed: %s\nplain:  %s\n%s", probedLines[i], plainLine, quoteFunction(source, name))
		}
	}
	const format = "probed: exit code %d, %s\nplain: exit code %d, %s"
	t.Fatalf(format, probed.exitCode, probed.stderr, plain.exitCode, plain.stderr)
}

// quoteFunction returns the source of a generated function, after the number of its first line.
func quoteFunction(source, name string) string {
	before, rest, _ := strings.Cut(source, "func "+name+"(")
	rest, _, _ = strings.Cut(rest, "\nfunc f")
	return fmt.Sprintf("from line %d:\nfunc %s(%s", 1+strings.Count(before, "\n"), name, rest)
}
