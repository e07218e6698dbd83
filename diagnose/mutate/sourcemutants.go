package mutate

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

// sourceMutants returns the mutants that the build has made from the source, including the mutants that it could
// not plant. It also stores the source of the mutated packages in the report.
func (c *campaign) sourceMutants() ([]*Mutant, error) {
	var mutants []*Mutant
	for _, pkg := range c.mutation.Packages {
		if pkg.Failure != "" {
			c.report.warn("package %s has no mutants: %s", pkg.Path, pkg.Failure)
			c.report.HasUnmutatedPackage = true
		}
		linesOf := make(map[string]lineStarts)
		for _, file := range pkg.Files {
			if strings.HasSuffix(file.Path, "_test.go") {
				continue
			}
			data, err := os.ReadFile(file.Path)
			if err != nil || sha256.Sum256(data) != file.Sum {
				return nil, fmt.Errorf("%s has changed during the build; run this again", file.Path)
			}
			src := string(data)
			c.report.Sources[c.relativePath(file.Path)] = src
			linesOf[file.Path] = newLineStarts(src)
		}
		for _, built := range pkg.Mutants {
			mutants = append(mutants, c.newSourceMutant(built, linesOf[built.File]))
		}
	}
	return mutants, nil
}

// newSourceMutant converts a mutant of the site table, given the lines of its file.
func (c *campaign) newSourceMutant(built site.Mutant, lines lineStarts) *Mutant {
	m := &Mutant{
		ID:          built.ID,
		Operator:    built.Operator,
		File:        built.File,
		Path:        c.relativePath(built.File),
		Function:    built.Function,
		Detail:      built.Detail,
		Edits:       built.Edits,
		sqlConstant: built.SQL,
	}
	fault := built.Edits[0]
	m.Line, m.Column = lines.position(fault.Start)
	m.EndLine, m.EndColumn = lines.position(fault.End)
	if built.LeftOut != "" {
		m.Result = Result{Status: LeftOut, Reason: built.LeftOut}
	}
	return m
}

// lineStarts holds the byte offset of each line of a file. The first line starts after any byte order mark.
type lineStarts []int

func newLineStarts(src string) lineStarts {
	starts := lineStarts{0}
	if strings.HasPrefix(src, source.ByteOrderMark) {
		starts[0] = len(source.ByteOrderMark)
	}
	for i := range len(src) {
		if src[i] == '\n' {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// position converts a byte offset to a line and a column, which both count from 1.
func (starts lineStarts) position(offset int) (line, column int) {
	line, _ = slices.BinarySearch(starts, offset+1)
	return line, offset - starts[line-1] + 1
}
