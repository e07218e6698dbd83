package site

// This file lets a binary be searched on a machine that lacks its source, such as a container.

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/source"
)

// A Supplement holds what rtsearch would otherwise read from a program's source. Only a binary from 'rtsearch build' has one.
// It has no code and no comments. Its only texts are the embedded files, and parts of the constants that the table has anyway.
type Supplement struct {
	Toolchain Toolchain
	Outlines  []Outline      // of the Go files in scope
	Texts     []EmbeddedText // of the embedded files, within the limits of a [source.Reader]
}

// A Toolchain says where the files of the standard library and of the dependencies were at a build.
type Toolchain struct{ GOVERSION, GOROOT, GOMODCACHE string }

// An Outline stands in for a Go file.
type Outline struct {
	Path      string
	Literals  source.Literals // only those that spell a constant of the table
	Variables []source.Variable
	Mentions  [][2]int // the line and the column of each error site for which [Table.OnlyMentions] is true
}

// An EmbeddedText is the contents of an embedded file.
type EmbeddedText struct{ Path, Text string }

// NewSupplement reads the supplement of a table from the disk.
func NewSupplement(t *Table, toolchain Toolchain) *Supplement {
	s := &Supplement{Toolchain: toolchain}
	var disk source.Reader
	constants := t.constantsByFile()
	for _, p := range t.packages {
		for _, path := range p.goFiles() {
			s.Outlines = append(s.Outlines, p.readOutline(path, constants[path]))
		}
		for _, f := range p.Embedded {
			if text := disk.Read(f.Path); text != "" {
				s.Texts = append(s.Texts, EmbeddedText{f.Path, text})
			}
		}
	}
	return s
}

// goFiles returns the files of a package that have a site, or declare a constant that may be the value of one.
func (p *Package) goFiles() (paths []string) {
	for _, f := range p.Files {
		paths = append(paths, f.Path)
	}
	for _, constant := range p.Exported {
		paths = append(paths, constant.Position.File)
	}
	for i := range p.Sites {
		if declared := p.Sites[i].Declared.File; filepath.Dir(declared) == p.Dir {
			paths = append(paths, declared)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// A constantSpan is the value of a constant, and the lines of a file in which its literals may be.
type constantSpan struct {
	value       string
	first, last int
}

// constantsByFile returns the spans of the table's constants, at their sites and at their declarations.
func (t *Table) constantsByFile() map[string][]constantSpan {
	spans := make(map[string][]constantSpan)
	for _, p := range t.packages {
		for _, s := range slices.Concat(p.Sites, p.Tags) {
			if s.Value == "" {
				continue
			}
			spans[s.File] = append(spans[s.File], constantSpan{s.Value, s.Line, s.EndLine})
			if d := s.Declared; d.File != "" {
				spans[d.File] = append(spans[d.File], constantSpan{s.Value, d.Line, d.Line + source.MaxDeclaration})
			}
		}
	}
	return spans
}

// literalsOf returns the literals that may spell some constant. Any other literal, such
// as a key that no code uses, is in no plain binary, and must not be in a probed one.
func literalsOf(constants []constantSpan, all source.Literals) (literals source.Literals) {
	used := make([]bool, len(all))
	for _, c := range constants {
		first, _ := slices.BinarySearchFunc(all, c.first, func(l source.Literal, line int) int { return l.Line - line })
		for i := first; i < len(all) && all[i].Line <= c.last; i++ {
			used[i] = used[i] || strings.Contains(c.value, all[i].Value)
		}
	}
	for i, literal := range all {
		if used[i] {
			literals = append(literals, literal)
		}
	}
	return literals
}

// readOutline returns the outline of one of the package's files, given its constants. It is empty if the file cannot be read.
func (p *Package) readOutline(path string, constants []constantSpan) Outline {
	src, _ := os.ReadFile(path)
	outline := Outline{Path: path, Literals: literalsOf(constants, source.ScanLiterals(src))}
	syntax, err := source.Parse(path)
	if err != nil {
		return outline
	}
	outline.Variables = syntax.Variables()
	for _, e := range p.Errors {
		if e.File == path && syntax.OnlyMentions(e.Line, e.Column) {
			outline.Mentions = append(outline.Mentions, [2]int{e.Line, e.Column})
		}
	}
	return outline
}

// Toolchain returns the toolchain of the build. It is zero if the table has no supplement.
func (t *Table) Toolchain() Toolchain { return t.supplement.Toolchain }

// absentSource holds the parts of a supplement that stand in for files which this machine lacks, by their paths.
type absentSource struct {
	paths    map[string]bool // those files and the folders of their packages
	outlines map[string]Outline
	texts    map[string]string
}

// findAbsentSource looks for the packages of which no Go file is on the disk.
// If some files of a package are there, the others count as removed.
func (t *Table) findAbsentSource() absentSource {
	absent := absentSource{make(map[string]bool), make(map[string]Outline), make(map[string]string)}
	if len(t.supplement.Outlines) == 0 {
		return absent
	}
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	for _, p := range t.packages {
		files := p.goFiles()
		if slices.ContainsFunc(files, exists) {
			continue
		}
		absent.paths[p.Dir] = true
		for _, path := range files {
			absent.paths[path] = true
		}
		for _, f := range p.Embedded {
			absent.paths[f.Path] = !exists(f.Path)
		}
	}
	for _, outline := range t.supplement.Outlines {
		if absent.paths[outline.Path] {
			absent.outlines[outline.Path] = outline
		}
	}
	for _, embedded := range t.supplement.Texts {
		if absent.paths[embedded.Path] {
			absent.texts[embedded.Path] = embedded.Text
		}
	}
	return absent
}

// IsAbsent reports whether a Go file in scope or an embedded file has stayed on the machine that built the binary.
func (t *Table) IsAbsent(path string) bool {
	paths := t.absent().paths
	return paths[path] || filepath.Ext(path) == ".go" && paths[filepath.Dir(path)]
}

// AbsentText returns the contents of an embedded file that is absent, or "" if the table does not hold them.
func (t *Table) AbsentText(path string) string { return t.absent().texts[path] }

// Literals returns the string literals of a Go file in scope, or nil if the file has been edited since the build.
func (t *Table) Literals(path string) source.Literals {
	if t.IsAbsent(path) {
		return t.absent().outlines[path].Literals
	}
	if !t.InScope(path) || t.Edited(path) {
		return nil
	}
	src, _ := os.ReadFile(path)
	return source.ScanLiterals(src)
}

// Variables is like [source.Syntax.Variables]. It returns nil for a file that cannot be read.
func (t *Table) Variables(path string) []source.Variable {
	syntax, err := source.Parse(path)
	if err != nil {
		return t.absent().outlines[path].Variables
	}
	return syntax.Variables()
}

// OnlyMentions is like [source.Syntax.OnlyMentions], for an error site.
func (t *Table) OnlyMentions(e *Site) bool {
	syntax, err := source.Parse(e.File)
	if err != nil {
		return slices.Contains(t.absent().outlines[e.File].Mentions, [2]int{e.Line, e.Column})
	}
	return syntax.OnlyMentions(e.Line, e.Column)
}

// LongestExpr returns the source of the longest site, call or error that starts on a line, or "" if there is none.
// It is all that the table knows of the line's text.
func (t *Table) LongestExpr(line Position) (expr string) {
	consider := func(s *Site) {
		if s.Line == line.Line && s.File == line.File && len(s.Expr) > len(expr) {
			expr = s.Expr
		}
	}
	for _, p := range t.packages {
		for _, sites := range [][]Site{p.Sites, p.Errors} {
			for i := range sites {
				consider(&sites[i])
			}
		}
		for i := range p.Calls {
			consider(&p.Calls[i].Site)
		}
	}
	return expr
}
