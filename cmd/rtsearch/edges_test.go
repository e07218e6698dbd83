// The tests in this file check what a search sees at the edge of the scope: origins, and the fields of structs.

package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/internal/testenv"
)

// edgeTexts matches all the texts of testdata/edges.
const edgeTexts = `fig \d\d`

// The package comment of testdata/edges describes its want comments. Find and trace must both agree with them.
func TestOriginsAndFields(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	root := copyOf(t, "testdata/edges")
	want := wantedLabels(t, root)
	for _, command := range [][]string{{"find", "--all"}, {"trace"}} {
		result := searchToTheEnd(t, root, append(command, "-E", edgeTexts, ".")...)
		if result.exit != 0 {
			t.Fatalf("%s: the program exited with %d: %s", command[0], result.exit, result.stderr)
		}
		got := make(map[string][]string)
		for _, m := range result.matches {
			label := cmp.Or(m.Field, m.Via, m.Expr)
			if m.Origin {
				label = "+" + label
			}
			line := m.lineIn(root)
			got[line] = append(got[line], label)
		}
		for line, labels := range want {
			if !slices.Equal(got[line], labels) {
				t.Errorf("%s: %s has %q, want %q", command[0], line, got[line], labels)
			}
		}
	}
}

// wantedLabels returns the labels in the want comment of each line of a program, by FILE:LINE.
func wantedLabels(t *testing.T, root string) map[string][]string {
	files, err := filepath.Glob(filepath.Join(root, "*.go"))
	must(t, err)
	labels := make(map[string][]string)
	for _, file := range files {
		for i, text := range strings.Split(readFile(t, file), "\n") {
			line := fmt.Sprint(filepath.Base(file), ":", i+1)
			labels[line] = nil
			if _, list, ok := strings.Cut(text, "// want "); ok {
				labels[line] = strings.Split(list, "; ")
			}
		}
	}
	return labels
}

func TestFieldsThatChangeUnderAProbeDoNoHarm(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	result := searchToTheEnd(t, copyOf(t, "testdata/edges"), "trace", "fig 99", ".", "--", "race")
	if result.exit != 0 || len(result.matches) == 0 {
		t.Errorf("the program exited with %d after %d matches: %s", result.exit, len(result.matches), result.stderr)
	}
}
