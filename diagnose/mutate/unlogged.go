package mutate

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/paths"
)

// The log of a test binary lacks the variables that are read before the first test, and all that children and C code read.
// A result must not be reused when those have changed. So the inputs also take what the source names, and the testdata folder.

var (
	variableName = lazy.Regexp(`\b[A-Z][A-Z0-9_]+\b`)
	fileName     = lazy.Regexp(`[\w./-]*[./]\w+`)
)

// addUnlogged adds the inputs that the tests of a package may have, though their log does not show it.
func (c *campaign) addUnlogged(s *subject, in inputs) {
	addFile := func(file string) {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && filepath.Ext(file) != ".go" && paths.Within(file, c.Root) {
			in.files[file] = true
		}
	}
	for text := range s.stringLiterals() {
		for _, name := range variableName().FindAllString(text, -1) {
			if value, ok := os.LookupEnv(name); ok {
				in.variables[name] = value
			}
		}
		for _, name := range fileName().FindAllString(text, -1) {
			addFile(filepath.Join(s.binary.PackageDir, name))
		}
	}
	_ = filepath.WalkDir(filepath.Join(s.binary.PackageDir, "testdata"), func(file string, _ fs.DirEntry, _ error) error {
		addFile(file)
		return nil // the tests cannot read what this cannot
	})
}

// stringLiterals returns the values of the string literals in the binary's own modules.
func (s *subject) stringLiterals() map[string]bool {
	texts := make(map[string]bool)
	for _, p := range s.binary.Table.Packages() {
		for _, f := range p.Files {
			src, _ := os.ReadFile(f.Path) // a generated file may be gone
			var tokens scanner.Scanner
			tokens.Init(token.NewFileSet().AddFile(f.Path, -1, len(src)), src, nil, 0)
			for _, kind, literal := tokens.Scan(); kind != token.EOF; _, kind, literal = tokens.Scan() {
				if text, err := strconv.Unquote(literal); kind == token.STRING && err == nil {
					texts[text] = true
				}
			}
		}
	}
	return texts
}
