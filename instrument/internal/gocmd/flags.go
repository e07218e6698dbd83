package gocmd

// This file reads GOFLAGS and package patterns by the rules of the go command.

import (
	"fmt"
	"go/build"
	"path/filepath"
	"regexp"
	"strings"
)

// quotedField matches one field of a list, and captures it without its quotes.
var quotedField = regexp.MustCompile(`(?s)'([^']*)'|"([^"]*)"|(\S+)`)

// Split splits a list of arguments, in which quotes may enclose a whole field.
func Split(list string) (fields []string) {
	for _, groups := range quotedField.FindAllStringSubmatch(list, -1) {
		fields = append(fields, groups[1]+groups[2]+groups[3])
	}
	return fields
}

// Quote encloses a field in quotes, so that [Split] and the go command leave it whole.
func Quote(field string) (string, error) {
	for _, quote := range []string{`'`, `"`} {
		if !strings.Contains(field, quote) {
			return quote + field + quote, nil
		}
	}
	return "", fmt.Errorf("the go command cannot be given a path with both kinds of quote: %s", field)
}

// Values returns each value that GOFLAGS and the command line give a flag.
func (s Settings) Values(flag string) (values []string) {
	for _, field := range Split(s.GOFLAGS) {
		name, value, explicit := strings.Cut(strings.TrimLeft(field, "-"), "=")
		if name != flag {
			continue
		}
		if !explicit {
			value = "true"
		}
		values = append(values, value)
	}
	for _, given := range s.CommandLine {
		if given.Name == flag {
			values = append(values, given.Value)
		}
	}
	return values
}

// Value returns the last value that GOFLAGS or the command line gives a flag, or "".
func (s Settings) Value(flag string) string {
	values := append([]string{""}, s.Values(flag)...)
	return values[len(values)-1]
}

// CompilerFlags returns a function that gives the compiler flags of a package according to the settings.
// They are the flags of the last -gcflags whose pattern, which may be relative to dir, matches the package.
func (s Settings) CompilerFlags(dir string) func(*Package) string {
	flagsOf := func(*Package) string { return "" }
	for _, flags := range s.Values("gcflags") {
		matches := func(p *Package) bool { return !p.DepOnly }
		if pattern, rest, ok := strings.Cut(flags, "="); ok && !strings.HasPrefix(flags, "-") {
			matches, flags = Pattern(pattern, dir), rest
		}
		earlier := flagsOf
		flagsOf = func(p *Package) string {
			if matches(p) {
				return flags
			}
			return earlier(p)
		}
	}
	return flagsOf
}

// IsFolder reports whether a pattern names folders, and not import paths.
func IsFolder(pattern string) bool {
	return build.IsLocalImport(filepath.ToSlash(pattern)) || filepath.IsAbs(pattern)
}

// Pattern returns a function that reports whether a package matches a pattern,
// which may be relative to dir.
func Pattern(pattern, dir string) func(*Package) bool {
	switch {
	case pattern == "all":
		return func(*Package) bool { return true }
	case pattern == "std":
		return func(p *Package) bool { return p.Standard }
	case pattern == "work":
		return func(p *Package) bool { return p.Module != nil && p.Module.Main }
	case IsFolder(pattern):
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(dir, pattern)
		}
		matches := wildcard(filepath.ToSlash(filepath.Clean(pattern)))
		return func(p *Package) bool { return matches(filepath.ToSlash(p.Dir)) }
	}
	matches := wildcard(strings.TrimSuffix(pattern, "/"))
	return func(p *Package) bool { return matches(p.Path()) }
}

// wildcard returns a function that matches a path against a pattern in which "..."
// stands for any text. A pattern that ends in "/..." also matches the path before the slash.
func wildcard(pattern string) func(string) bool {
	expr := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "\uFFFD"))
	if parent, ok := strings.CutSuffix(expr, `/\.\.\.`); ok {
		expr = parent + `(/.*)?`
	}
	return regexp.MustCompile("^" + strings.ReplaceAll(expr, `\.\.\.`, `.*`) + "$").MatchString
}
