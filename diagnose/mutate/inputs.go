package mutate

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
)

// inputs are what the tests of a package have asked their surroundings for. They come from the
// log that decides when go test reuses a result, which does not say which test has asked.
type inputs struct {
	variables map[string]string
	files     map[string]bool // of the user's tree; true if it was opened, and not just looked at
}

// readInputs reads the log of a run that has begun in the copy of a folder.
func (c *campaign) readInputs(box *sandbox.Box, log, dir string) inputs {
	in := inputs{variables: make(map[string]string), files: make(map[string]bool)}
	text, _ := os.ReadFile(log) // a TestMain may have run no test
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
			if theirs, ok := c.original(box, file); ok {
				in.files[theirs] = in.files[theirs] || action == "open"
			}
		}
	}
	return in
}
