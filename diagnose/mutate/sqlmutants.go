package mutate

// SQL that is a constant in the source gets its mutants from the build. But a program may also put SQL together
// at run time, or read it from a file. This file makes mutants from the SQL commands that the baseline has sent.
// When such a mutant is on, the hook in the database library replaces the command on its way to the driver.

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/cover"
	"github.com/rtsearch/rtsearch/agent/mutant"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/shorthash"
	"github.com/rtsearch/rtsearch/internal/sqltext"
)

// maxReplacementBytes limits the size of a mutant's [Mutant.Commands], which must fit in one environment
// variable.
const maxReplacementBytes = 100 << 10

// sqlMutants returns the mutants of the SQL that the baseline has sent, each with the tests that reach it.
// It leaves out the faults that one of the mutants of the source has already.
func (c *campaign) sqlMutants(inSource []*Mutant) []*Mutant {
	b := &sqlMutantBuilder{
		campaign:  c,
		constants: sqlConstants(inSource),
		byID:      make(map[string]*Mutant),
		byCommand: make(map[string][]*Mutant),
		sizes:     make(map[*Mutant]int),
	}
	for _, pkg := range c.packages {
		for _, t := range pkg.testsAndMain() {
			for _, run := range t.baselineRuns {
				for _, call := range run.ExternalCalls() {
					b.addCall(pkg, t, call)
				}
			}
		}
	}
	return b.mutants
}

// An sqlMutantBuilder collects the mutants of SQL commands. Commands that differ only in their values share
// their mutants, so that a query which is sent with a thousand ids does not give a thousand times the mutants.
type sqlMutantBuilder struct {
	campaign  *campaign
	constants []*sqlConstant

	mutants   []*Mutant
	byID      map[string]*Mutant
	byCommand map[string][]*Mutant // for the exact text of a command, the mutants that replace it
	sizes     map[*Mutant]int      // the bytes that all replacements of a mutant would take, even past the limit
}

// addCall makes the mutants of a call that test t has made, and notes that t reaches them.
// It ignores a call unless that sends SQL from a probed site in a mutated package.
func (b *sqlMutantBuilder) addCall(pkg *testPackage, t *topLevelTest, call *suite.ExternalCall) {
	if call.Backend != rt.Database || call.Site == nil || call.Site.Unprobed != "" {
		return
	}
	path := b.campaign.relativePath(call.Site.File)
	if b.campaign.report.Sources[path] == "" {
		return
	}
	mutants, known := b.byCommand[call.Text]
	if !known {
		mutants = b.mutateCommand(call, path)
		b.byCommand[call.Text] = mutants
	}
	for _, m := range mutants {
		if len(m.reach) == 0 || m.reach[len(m.reach)-1].pkg != pkg {
			m.reach = append(m.reach, packageReach{pkg: pkg})
		}
		last := &m.reach[len(m.reach)-1]
		last.tests = appendUnlessLast(last.tests, t)
	}
}

// mutateCommand adds a replacement for the call's SQL to the mutant of each possible fault, and returns those
// mutants. path is the [Mutant.Path] of the call's file.
func (b *sqlMutantBuilder) mutateCommand(call *suite.ExternalCall, path string) []*Mutant {
	sql := call.Text
	dialect := sqltext.DialectOf(call.Driver)
	if !canReplace(sql) || !sqltext.TouchesRows(sql, dialect) {
		return nil
	}
	key := sqltext.Normalize(sql, dialect).Key
	constants := slices.DeleteFunc(slices.Clone(b.constants), func(c *sqlConstant) bool { return !c.occursIn(sql) })
	occurrences := make(map[string]int) // tells apart the faults that have the same detail

	var mutants []*Mutant
	for _, fault := range sqltext.Faults(sql, dialect) {
		id := shorthash.Of(key, fault.Kind, strings.ToLower(fault.Detail), occurrences[fault.Detail])
		occurrences[fault.Detail]++
		if slices.ContainsFunc(constants, func(c *sqlConstant) bool { return c.hasFault(sql, fault) }) {
			continue
		}
		m := b.mutant(id, fault, call.Site, path)
		b.sizes[m] += 2*len(sql) + len(fault.Text)
		if b.sizes[m] <= maxReplacementBytes {
			m.Commands = append(m.Commands, Replacement{Sent: sql, Mutated: fault.Apply(sql)})
			mutants = append(mutants, m)
		} else if m.Commands == nil {
			m.Result = Result{Status: LeftOut, Reason: "its command is too long"}
		}
	}
	return mutants
}

// canReplace reports whether a command has been recorded in full, and can be passed in [Mutant.Environ].
func canReplace(sql string) bool {
	return len(sql) < cover.MaxCallText && !strings.ContainsAny(sql, "\x00"+string(mutant.Separator))
}

// mutant returns the mutant with the given id. If there is no such mutant yet, it adds one at the site of a call.
func (b *sqlMutantBuilder) mutant(id string, fault sqltext.Fault, at *site.Site, path string) *Mutant {
	if m := b.byID[id]; m != nil {
		return m
	}
	m := &Mutant{
		ID:        id,
		Operator:  site.Operator(fault.Kind),
		File:      at.File,
		Path:      path,
		Line:      at.Line,
		Column:    at.Column,
		EndLine:   at.EndLine,
		EndColumn: at.EndColumn,
		Detail:    fault.Detail,
	}
	b.byID[id] = m
	b.mutants = append(b.mutants, m)
	return m
}

// An sqlConstant is a string constant with SQL, for which the build has planted mutants.
type sqlConstant struct {
	parts   []string // the constant, split at its formatting verbs if it has any
	details []string // the [Mutant.Detail] of each of its mutants, with "?" for a verb, as for a sent command
}

// formatVerb matches a verb of package fmt, such as %s or %5d.
var formatVerb = lazy.Regexp(`%[-+#\d.*\[\]]*[a-zA-Z%]`)

// sqlConstants returns the constants that the given mutants of the source change.
func sqlConstants(inSource []*Mutant) []*sqlConstant {
	var constants []*sqlConstant
	byText := make(map[string]*sqlConstant)
	for _, m := range inSource {
		if m.sqlConstant == "" || m.Status == LeftOut {
			continue
		}
		c := byText[m.sqlConstant]
		if c == nil {
			c = &sqlConstant{parts: formatVerb().Split(m.sqlConstant, -1)}
			byText[m.sqlConstant] = c
			constants = append(constants, c)
		}
		c.details = append(c.details, formatVerb().ReplaceAllString(m.Detail, "?"))
	}
	return constants
}

// occursIn reports whether a command has all parts of c in their order, and so may have been made from c.
func (c *sqlConstant) occursIn(sql string) bool {
	rest := sql
	for _, part := range c.parts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			return false
		}
		rest = after
	}
	return true
}

// hasFault reports whether a fault of a command in which c occurs is covered by the mutants of c.
// It is if it lies within a part of c, or if c is a format and has a mutant with the same detail.
func (c *sqlConstant) hasFault(sql string, fault sqltext.Fault) bool {
	if len(c.parts) > 1 && slices.Contains(c.details, fault.Detail) {
		return true
	}
	return slices.ContainsFunc(c.parts, func(part string) bool {
		// Any occurrence of the part between these offsets spans the whole fault.
		from := max(0, fault.End-len(part))
		to := min(len(sql), fault.Start+len(part))
		return part != "" && from <= to && strings.Contains(sql[from:to], part)
	})
}
