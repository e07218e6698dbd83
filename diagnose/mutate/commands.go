package mutate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/sqltext"
)

// maxReplaced is how many bytes of commands a mutant can have. They have to fit in one environment variable.
const maxReplaced = 100 << 10

// commandMutants returns those of the SQL that the baseline has sent, where that is not the constant of some other mutant.
func (c *campaign) commandMutants(planted []*Mutant) []*Mutant {
	g := &gatherer{campaign: c, byID: make(map[string]*Mutant), byText: make(map[string][]*Mutant), sizes: make(map[*Mutant]int)}
	g.constants = constantsOf(planted)
	for _, s := range c.subjects {
		for _, t := range s.withOutside() {
			for _, run := range t.runs {
				for _, command := range run.ExternalCalls() {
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
	constants []*constant
	all       []*Mutant
	byID      map[string]*Mutant
	byText    map[string][]*Mutant
	sizes     map[*Mutant]int
}

func (g *gatherer) add(s *subject, t *test, command *suite.ExternalCall) {
	if command.Backend != agent.Database || command.Site == nil || command.Site.Unprobed != "" || g.report.Sources[g.path(command.Site.File)] == "" {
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

func (g *gatherer) mutate(command *suite.ExternalCall) (mutants []*Mutant) {
	sql, dialect, at := command.Text, sqltext.DialectOf(command.Driver), command.Site
	if len(sql) >= agent.MaxCommand || strings.ContainsAny(sql, "\x00"+string(agent.Separator)) || !sqltext.TouchesRows(sql, dialect) {
		return nil
	}
	key, turns := sqltext.Normalize(sql, dialect).Key, make(map[string]int)
	constants := slices.DeleteFunc(slices.Clone(g.constants), func(c *constant) bool { return !c.isIn(sql) })
	for _, fault := range sqltext.Faults(sql, dialect) {
		id := site.MutantID(key, fault.Kind, strings.ToLower(fault.Detail), turns[fault.Detail])
		turns[fault.Detail]++
		if slices.ContainsFunc(constants, func(c *constant) bool { return c.has(sql, fault) }) {
			continue
		}
		m := g.byID[id]
		if m == nil {
			m = &Mutant{ID: id, Operator: site.Operator(fault.Kind), File: at.File, Path: g.path(at.File), Detail: fault.Detail}
			m.Line, m.Column, m.EndLine, m.EndColumn = at.Line, at.Column, at.EndLine, at.EndColumn
			g.byID[id], g.all = m, append(g.all, m)
		}
		g.sizes[m] += 2*len(sql) + len(fault.Text)
		if g.sizes[m] <= maxReplaced {
			m.Commands, mutants = append(m.Commands, Replacement{sql, fault.Apply(sql)}), append(mutants, m)
		} else if m.Commands == nil {
			m.Result = Result{Status: LeftOut, Reason: "its command is too long"}
		}
	}
	return mutants
}

// A constant is SQL in the source, which has mutants of its own.
type constant struct {
	parts   []string // between the verbs, if it is a format
	details []string // of those mutants, as a command would have them
}

func constantsOf(planted []*Mutant) (all []*constant) {
	verb, byText := regexp.MustCompile(`%[-+#\d.*\[\]]*[a-zA-Z%]`), make(map[string]*constant)
	for _, m := range planted {
		if m.sql == "" || m.Status == LeftOut {
			continue
		} else if byText[m.sql] == nil {
			byText[m.sql] = &constant{parts: verb.Split(m.sql, -1)}
			all = append(all, byText[m.sql])
		}
		byText[m.sql].details = append(byText[m.sql].details, verb.ReplaceAllString(m.Detail, "?"))
	}
	return all
}

// isIn reports whether a command may have been made from c.
func (c *constant) isIn(sql string) (found bool) {
	for _, part := range c.parts {
		if _, sql, found = strings.Cut(sql, part); !found {
			break
		}
	}
	return found
}

// has reports whether the fault of a command that holds c is one of c too.
func (c *constant) has(sql string, fault sqltext.Fault) bool {
	return len(c.parts) > 1 && slices.Contains(c.details, fault.Detail) || slices.ContainsFunc(c.parts, func(part string) bool {
		from := max(0, fault.End-len(part))
		return part != "" && strings.Contains(sql[from:max(from, min(len(sql), fault.Start+len(part)))], part)
	})
}
