package answer

import (
	"go/token"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/recordfile"
	sourcetext "github.com/rtsearch/rtsearch/internal/source"
)

// A constant is a text that is written in the Go source: a constant site, the tag of
// a field, or the literal that initialises a package's variable.
type constant struct {
	*site.Site
	program *recordfile.Program
	value   string
	// evaluations holds the entries that have recorded the constant's evaluation, the oldest
	// first. The constants of one statement share this list.
	evaluations []*entry
	// unobserved says that the record cannot tell whether the constant was used.
	unobserved bool

	// For a tag, these are all tags of its package and its index among them.
	tags     []site.Site
	tagIndex int
}

// A siteKey names a site of one of the record's programs.
type siteKey struct {
	program *recordfile.Program
	id      site.ID
}

// indexConstants makes a passage of each value that some constants have.
func (ix *index) indexConstants() {
	ix.constantsByValue = make(map[string]*passage)
	evaluations := ix.evaluations()
	for _, program := range ix.Programs() {
		for _, p := range program.Table.Packages() {
			if !isBasic(p.Path) {
				ix.indexPackage(program, p, evaluations)
			}
		}
	}
}

func (ix *index) indexPackage(program *recordfile.Program, p *site.Package, evaluations map[siteKey][]*entry) {
	first := site.FirstID(p.Path)
	for i := range p.Sites {
		s := &p.Sites[i]
		if s.Value == "" || s.Compared {
			continue
		}
		c := constant{
			Site: s, program: program, value: s.Value,
			evaluations: evaluations[siteKey{program, first + site.ID(i)}], unobserved: s.Unprobed != "",
		}
		if !s.Constant && len(c.evaluations) > 0 { // the linker may have replaced a variable's literal
			c.value = c.evaluations[0].Text
		}
		ix.addConstant(c)
	}
	for i := range p.Tags {
		ix.addConstant(constant{Site: &p.Tags[i], program: program, value: p.Tags[i].Value, unobserved: true, tags: p.Tags, tagIndex: i})
	}
}

func (ix *index) addConstant(c constant) {
	if strings.TrimSpace(c.value) == "" {
		return
	}
	p := ix.constantsByValue[c.value]
	if p == nil {
		p = &passage{raw: c.value}
		ix.constantsByValue[c.value] = p
		ix.constants = append(ix.constants, p)
	}
	p.constants = append(p.constants, &c)
}

// evaluations returns the entries of each site, the oldest first.
func (ix *index) evaluations() map[siteKey][]*entry {
	bySite := make(map[siteKey][]*entry)
	var statements []siteKey // the first constant of each statement
	for _, kind := range []record.Kind{record.Constants, record.Value} {
		for _, e := range ix.byKind[kind] {
			key := siteKey{ix.Program(e), site.ID(e.ID)}
			if kind == record.Constants && bySite[key] == nil {
				statements = append(statements, key)
			}
			bySite[key] = append(bySite[key], e)
		}
	}
	for _, first := range statements {
		entries := bySite[first]
		// The count is not trusted, so the loop also ends with the table.
		for id := first.id + 1; uint64(id-first.id) < entries[0].Detail && first.program.Table.Site(id) != nil; id++ {
			bySite[siteKey{first.program, id}] = entries
		}
	}
	return bySite
}

// placeOfConstant returns the line on which the byte at an offset of a constant's value is written.
// That may be a later line of a long literal, or the declaration of a named constant.
func (ix *index) placeOfConstant(c *constant, offset int) Place {
	table := c.program.Table
	if line, ok := ix.sourceFile(table, c.File).literals().Line(c.Line, c.EndLine, c.value, offset); ok {
		return ix.placeInGo(table, c.File, line)
	}
	if c.Declared.File == "" {
		// The site may be a local variable that can hold only this value. Its literal is then a site further up.
		for _, other := range slices.Backward(ix.constantsByValue[c.value].constants) {
			if token.IsIdentifier(c.Expr) && other.File == c.File && other.Line < c.Line && !token.IsIdentifier(other.Expr) {
				return ix.placeOfConstant(other, offset)
			}
		}
		return ix.placeInGo(table, c.File, c.Line)
	}
	declared := c.Declared
	last := declared.Line + sourcetext.MaxDeclaration
	if line, ok := ix.sourceFile(table, declared.File).literals().Line(declared.Line, last, c.value, offset); ok {
		return ix.placeInGo(table, declared.File, line)
	}
	if !table.InScope(declared.File) { // a developer cannot change a library's constant, but can choose another
		return ix.placeInGo(table, c.File, c.Line)
	}
	return ix.placeInGo(table, declared.File, declared.Line)
}
