package toolexec

import (
	"path/filepath"
	"strings"
)

// A trimpath is the value of the compiler's flag, a list such as "/from=>to;/other=>". It decides how a
// stack names files. The go command uses it for its own -trimpath, and to hide the files of an overlay.
type trimpath string

func (s step) trimpath() trimpath { return trimpath(s.flag("-trimpath")) }

// apply returns the name that a stack has for a file.
func (t trimpath) apply(file string) string {
	for rule := range strings.SplitSeq(string(t), ";") {
		from, to, _ := strings.Cut(rule, "=>")
		if rest, ok := strings.CutPrefix(file, from); ok && from != "" && (rest == "" || rest[0] == filepath.Separator) {
			if to == "" {
				return strings.TrimPrefix(rest, string(filepath.Separator))
			}
			return to + rest
		}
	}
	return file
}

// folder returns the package's folder and its trimmed name, if the go command has been given -trimpath.
func (t trimpath) folder() (dir, trimmed string, ok bool) {
	rule, _, _ := strings.Cut(string(t), ";")
	dir, trimmed, _ = strings.Cut(rule, "=>")
	return dir, trimmed, trimmed != "" && !filepath.IsAbs(trimmed)
}

// frameFile is like apply, but with the go command's -trimpath undone.
func (t trimpath) frameFile(file string) string {
	name := t.apply(file)
	if dir, trimmed, ok := t.folder(); ok && name != file {
		if rest, below := strings.CutPrefix(filepath.ToSlash(name), trimmed+"/"); below {
			return filepath.Join(dir, rest)
		}
	}
	return name
}
