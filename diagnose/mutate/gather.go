package mutate

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/source"
)

// A reach is the tests of one package that reach a mutant.
type reach struct {
	*subject
	by []*test // which may start with the one for the code outside them
}

// sourceMutants returns those of the build.
func (c *campaign) sourceMutants() (all []*Mutant, _ error) {
	for _, p := range c.Packages {
		if p.Failure != "" {
			c.report.warn("package %s has no mutants: %s", p.Path, p.Failure)
			c.report.Partial = true
		}
		lines := make(map[string]lineStarts)
		for _, f := range p.Files {
			if strings.HasSuffix(f.Path, "_test.go") {
				continue
			}
			src, err := os.ReadFile(f.Path)
			if err != nil || sha256.Sum256(src) != f.Sum {
				return nil, fmt.Errorf("%s has changed during the build; run this again", f.Path)
			}
			c.report.Sources[c.path(f.Path)], lines[f.Path] = string(src), newLineStarts(string(src))
		}
		for _, planted := range p.Mutants {
			m := &Mutant{ID: planted.ID, Operator: planted.Operator, File: planted.File, Path: c.path(planted.File), Function: planted.Function, Detail: planted.Detail, Edits: planted.Edits, sql: planted.SQL}
			m.Line, m.Column = lines[m.File].position(m.Edits[0].Start)
			m.EndLine, m.EndColumn = lines[m.File].position(m.Edits[0].End)
			all = append(all, m)
			if planted.Unplanted != "" {
				m.Result = Result{Status: LeftOut, Reason: planted.Unplanted}
			}
		}
	}
	return all, nil
}

func (c *campaign) path(file string) string {
	if rel, err := filepath.Rel(c.Root, file); err == nil {
		file = rel
	}
	return filepath.ToSlash(file)
}

// lineStarts holds the offset of each line of a file.
type lineStarts []int

func newLineStarts(src string) lineStarts {
	starts := lineStarts{len(src) - len(strings.TrimPrefix(src, source.ByteOrderMark))}
	for i := range len(src) {
		if src[i] == '\n' {
			starts = append(starts, i+1)
		}
	}
	return starts
}

func (starts lineStarts) position(offset int) (line, column int) {
	line, _ = slices.BinarySearch(starts, offset+1)
	return line, offset - starts[line-1] + 1
}

// findReach tells mutants of the source which tests reach them.
func (c *campaign) findReach(mutants []*Mutant) {
	byID := make(map[string]*Mutant)
	for _, m := range mutants {
		byID[m.ID] = m
	}
	for _, s := range c.subjects {
		for _, p := range s.binary.Table.Packages() {
			for _, planted := range p.Mutants {
				by := []*test{s.outside}
				if planted.Statement >= 0 {
					by = s.reachedBy[s.FirstStatement(p)+planted.Statement]
				}
				if m := byID[planted.ID]; m != nil && m.Status != LeftOut && len(by) > 0 {
					m.reach = append(m.reach, reach{s, by})
				}
			}
		}
	}
}

// witness names the tests of the first package that reaches a mutant.
func (c *campaign) witness(m *Mutant) *Witness {
	if len(m.reach) == 0 {
		return nil
	}
	var names []string
	for _, t := range c.selected(m.reach[0]) {
		names = append(names, t.name)
	}
	binary := m.reach[0].binary
	return &Witness{dir: binary.PackageDir, servers: m.reach[0].unmutated.knownServers(), Pattern: binary.Pattern, Args: slices.Concat(binary.Args, c.Args, []string{"-test.run", "^(" + strings.Join(names, "|") + ")$"})}
}
