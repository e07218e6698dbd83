package source

import (
	"path/filepath"
	"slices"

	"github.com/rtsearch/rtsearch/internal/lazy"
)

// goAction matches an action that has a field, a variable or a keyword of Go's templates. Vue and Mustache have the same braces.
var goAction = lazy.Regexp(`\{\{-?\s*(?:\.|\$\w*[\s.}]|(?:define|block|template|range|with|end)\b|\w[^{}]*[\s(]\.[A-Z])`)

// IsTemplate guesses whether a file is a Go template, before any program has parsed it.
// A file of settings or translations is none, although some of its values may be templates.
func IsTemplate(path string) bool {
	switch extension := filepath.Ext(path); {
	case slices.Contains([]string{".tmpl", ".gotmpl", ".gohtml"}, extension):
		return true
	case slices.Contains([]string{".go", ".json", ".yaml", ".yml", ".toml", ".ini", ".po", ".properties", ".csv"}, extension):
		return false
	}
	return goAction().MatchString(new(Reader).Read(path))
}
