package mutate

import (
	"os"
	"path/filepath"
	"strings"
)

// inputs are what the tests of a package have asked their surroundings for. They come from the
// log that decides when go test reuses a result, which does not say which test has asked.
type inputs struct {
	variables map[string]string
	files     map[string]bool // of the user's tree; true if it was opened, and not just looked at
	missed    string          // the first that they would have found in their own folder, and not in the copy
}

// readInputs reads the log of a run that has begun in a folder of a bench.
func (b *bench) readInputs(log, dir string) inputs {
	in := inputs{variables: make(map[string]string), files: make(map[string]bool)}
	text, _ := os.ReadFile(log) // a TestMain may have run no test
	seen := make(map[string]bool)
	for line := range strings.Lines(string(text)) {
		action, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch action {
		case "getenv":
			in.variables[name] = os.Getenv(name)
		case "chdir":
			dir = name
		case "open", "stat":
			file := filepath.Clean(name)
			if !filepath.IsAbs(file) {
				file = filepath.Join(dir, file)
			}
			if theirs, ok := b.original(file); ok {
				in.files[theirs] = in.files[theirs] || action == "open"
			}
			if in.missed == "" && !seen[file] {
				in.missed, seen[file] = b.missed(file), true
			}
		}
	}
	return in
}

// missed returns the original of a file that the bench lacks, or "".
func (b *bench) missed(file string) string {
	if !within(file, b.scratch) || b.copy == b.root {
		return ""
	}
	theirs, _ := rebase(file, b.copy, b.root)
	if _, err := os.Stat(theirs); err != nil {
		return ""
	} else if _, err := os.Stat(file); err == nil {
		return ""
	}
	return theirs
}
