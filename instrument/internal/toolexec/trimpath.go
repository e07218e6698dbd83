package toolexec

import (
	"path/filepath"
	"strings"
)

// A trimpath is the value of the compiler's -trimpath flag, which decides the names that files have in a stack.
// It is a list of rules, such as "/from=>to;/other=>". The first rule whose left side is a file's path, or a
// folder above the file, replaces that part of the path by its right side.
//
// The go command always has a rule that removes its temporary folder. Before that rule, it puts one for the
// package's folder if it was itself given -trimpath, and rules that give each file of an overlay the name
// of the file that it replaces.
type trimpath string

func (s step) trimpath() trimpath { return trimpath(s.flag("-trimpath")) }

// apply returns the name that a file has in a stack.
func (t trimpath) apply(file string) string {
	for rule := range strings.SplitSeq(string(t), ";") {
		from, to, _ := strings.Cut(rule, "=>")
		rest, ok := strings.CutPrefix(filepath.FromSlash(file), from) // a line directive may have either separator
		if !ok || from == "" || rest != "" && rest[0] != filepath.Separator {
			continue
		}
		if to == "" {
			return strings.TrimPrefix(rest, string(filepath.Separator))
		}
		return to + rest
	}
	return file
}

// packageDir returns the package's folder and the name that the folder has
// in a stack. ok is false unless the go command has been given -trimpath.
func (t trimpath) packageDir() (dir, trimmed string, ok bool) {
	firstRule, _, _ := strings.Cut(string(t), ";")
	dir, trimmed, _ = strings.Cut(firstRule, "=>")
	return dir, trimmed, trimmed != "" && !filepath.IsAbs(trimmed)
}

// frameFile returns the name that a file would have in a stack if the go command had not been given -trimpath.
// For a file of an overlay, that is the path of the file that it replaces.
func (t trimpath) frameFile(file string) string {
	name := t.apply(file)
	if dir, trimmed, ok := t.packageDir(); ok && name != file {
		if rest, inDir := strings.CutPrefix(filepath.ToSlash(name), trimmed+"/"); inDir {
			return filepath.Join(dir, rest)
		}
	}
	return name
}
