package mutate

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
	"github.com/rtsearch/rtsearch/internal/sqltext"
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
			c.report.warn("package %s has no probes: %s", p.Path, p.Failure)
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
			if all = append(all, m); planted.Unplanted != "" {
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
					by = s.reachedBy[s.Offset(p)+planted.Statement]
				}
				if m := byID[planted.ID]; m != nil && m.Status != LeftOut && len(by) > 0 {
					m.reach = append(m.reach, reach{s, by})
				}
			}
		}
	}
}

// maxReplaced is how many bytes of commands a mutant can have. They have to fit in one environment variable.
const maxReplaced = 100 << 10

// commandMutants returns those of the SQL that the baseline has sent, where that is not the constant of some other mutant.
func (c *campaign) commandMutants(planted []*Mutant) []*Mutant {
	g := &gatherer{campaign: c, byID: make(map[string]*Mutant), byText: make(map[string][]*Mutant), sizes: make(map[*Mutant]int)}
	for _, m := range planted {
		if m.sql != "" && m.Status != LeftOut {
			g.constants = append(g.constants, m.sql)
		}
	}
	g.constants = slices.Compact(g.constants)
	for _, s := range c.subjects {
		for _, t := range append([]*test{s.outside}, s.tests...) {
			for _, run := range t.runs {
				for _, command := range run.Commands() {
					g.add(s, t, command)
				}
			}
		}
	}
	return g.all
}

// A gatherer makes one mutant of the same fault in commands that differ only in their values.
type gatherer struct {
	*campaign
	constants []string
	all       []*Mutant
	byID      map[string]*Mutant
	byText    map[string][]*Mutant
	sizes     map[*Mutant]int
}

func (g *gatherer) add(s *subject, t *test, command *suite.Command) {
	if command.Medium != agent.Database || command.Call == nil || command.Call.Unprobed != "" || g.report.Sources[g.path(command.Call.File)] == "" {
		return
	}
	mutants, known := g.byText[command.Text]
	if !known {
		mutants = g.mutate(command)
		g.byText[command.Text] = mutants
	}
	for _, m := range mutants {
		if n := len(m.reach); n == 0 || m.reach[n-1].subject != s {
			m.reach = append(m.reach, reach{s, []*test{t}})
		} else if by := m.reach[n-1].by; by[len(by)-1] != t {
			m.reach[n-1].by = append(by, t)
		}
	}
}

func (g *gatherer) mutate(command *suite.Command) (mutants []*Mutant) {
	sql, dialect, at := command.Text, sqltext.DialectOf(command.Driver), command.Call
	if len(sql) >= agent.MaxCommand || strings.ContainsAny(sql, "\x00"+string(agent.Separator)) || !sqltext.TouchesRows(sql, dialect) {
		return nil
	}
	key, turns := sqltext.Normalize(sql, dialect).Key, make(map[string]int)
	for _, fault := range sqltext.Faults(sql, dialect) {
		id := site.MutantID(key, fault.Kind, strings.ToLower(fault.Detail), turns[fault.Detail])
		if turns[fault.Detail]++; g.inConstant(sql, fault) {
			continue
		}
		m := g.byID[id]
		if m == nil {
			m = &Mutant{ID: id, Operator: site.Operator(fault.Kind), File: at.File, Path: g.path(at.File), Detail: fault.Detail}
			m.Line, m.Column, m.EndLine, m.EndColumn = at.Line, at.Column, at.EndLine, at.EndColumn
			g.byID[id], g.all = m, append(g.all, m)
		}
		if g.sizes[m] += 2*len(sql) + len(fault.Text); g.sizes[m] <= maxReplaced {
			m.Commands, mutants = append(m.Commands, Replacement{sql, fault.Apply(sql)}), append(mutants, m)
		} else if m.Commands == nil {
			m.Result = Result{Status: LeftOut, Reason: "its command is too long"}
		}
	}
	return mutants
}

func (g *gatherer) inConstant(sql string, fault sqltext.Fault) bool {
	return slices.ContainsFunc(g.constants, func(constant string) bool {
		from := max(0, fault.End-len(constant))
		return strings.Contains(sql[from:max(from, min(len(sql), fault.Start+len(constant)))], constant)
	})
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
	return &Witness{binary.Pattern, slices.Concat(binary.Args, c.Args, []string{"-test.run", "^(" + strings.Join(names, "|") + ")$"})}
}
