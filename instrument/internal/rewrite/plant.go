package rewrite

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"go/version"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/operator"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// The reasons for a mutant to be left out.
const (
	noHost    = "no switch fits there"
	tooLong   = "its statement is too long to be copied for each of its mutants"
	linked    = "the linker sets its variable"
	illTyped  = "it does not compile beside the original"
	maxCopied = 256 << 10 // bytes for each host
)

// A planting is a mutant on its way into the source.
type planting struct {
	*site.Mutant
	fault *operator.Fault
}

// A planter plants the mutants of one file.
type planter struct {
	*file
	hosts []*host

	// These are of the latest attempt.
	imports  map[string]string // names, by path
	suspects [][]*planting     // by the numbers in the marks
}

// plant adds mutants to the sources, which have their probes on statements. It has the type checker
// try all at once, and takes out those that it blames, until it is content.
func (p *pkg) plant(sources map[string][]byte) error {
	finder := &operator.Package{ImportPath: p.Mutate, Fset: p.fset, Types: p.checked, Info: p.info}
	planters := make(map[string]*planter)
	var all []*planting
	for _, f := range p.files {
		if filepath.Dir(f.path) != p.WorkDir && !f.isTestFile() && !ast.IsGenerated(f.syntax) {
			planters[f.path] = &planter{file: f}
			all = append(all, planters[f.path].house(finder.Faults(f.syntax, f.src))...)
		}
	}
	for {
		for path, pl := range planters {
			if len(pl.hosts) > 0 {
				sources[path] = pl.attempt()
			}
		}
		problems, dropped := p.problems(sources), false
		for _, problem := range problems {
			if pl := planters[problem.at.Filename]; pl != nil {
				dropped = pl.uproot(sources[problem.at.Filename], problem) || dropped
			}
		}
		if len(problems) == 0 {
			break
		} else if !dropped {
			return errors.New("its mutants do not compile: " + problems[0].message)
		}
	}
	for _, m := range all {
		p.table.Mutants = append(p.table.Mutants, *m.Mutant)
	}
	return nil
}

// house finds each fault a host.
func (p *planter) house(faults []*operator.Fault) (all []*planting) {
	type place struct {
		form     form
		from, to token.Pos
	}
	hosts := make(map[place]*host)
	for _, fault := range faults {
		if p.isTestCode(fault.Path[len(fault.Path)-1].(ast.Decl)) {
			continue
		}
		p.original(p.path) // which has the table hold its sum
		m := &planting{&fault.Mutant, fault}
		all, m.Statement = append(all, m), p.statementOf(fault.Path)
		h := p.hostOf(fault)
		if h == nil {
			m.Unplanted = noHost
			continue
		} else if p.isLinked(fault.Path) {
			m.Unplanted = linked
			continue
		}
		at := place{h.form, h.from, h.to}
		if hosts[at] == nil {
			hosts[at], p.hosts = h, append(p.hosts, h)
		}
		if h = hosts[at]; len(h.mutants)*int(h.to-h.from) > maxCopied {
			m.Unplanted = tooLong
		} else {
			h.mutants = append(h.mutants, m)
		}
	}
	return all
}

// isLinked reports whether a path is in the value of a variable that -X sets. That value has to stay a constant.
func (p *planter) isLinked(path []ast.Node) bool {
	spec, ok := path[len(path)-2].(*ast.ValueSpec)
	return ok && slices.ContainsFunc(spec.Names, func(name *ast.Ident) bool { return slices.Contains(p.Linked, name.Name) })
}

func (f *file) statementOf(path []ast.Node) int {
	for _, n := range path {
		if i, ok := f.reached[n]; ok {
			return i
		}
	}
	return -1
}

// attempt returns the source with the mutants that are left.
func (p *planter) attempt() []byte {
	probes := slices.Clone(p.splices)
	defer func() { p.splices = probes }()
	p.imports, p.suspects = make(map[string]string), nil
	for _, h := range p.hosts {
		p.plant(h)
	}
	var imports splices
	for _, path := range slices.Sorted(maps.Keys(p.imports)) {
		at := p.tokens.Offset(p.syntax.Name.End())
		imports = append(imports, splice{start: at, end: at, open: fmt.Sprintf("; import %s %q", p.imports[path], path)})
	}
	p.splices = append(imports, p.splices...) // ahead of any declaration there
	return p.render()
}

func (p *planter) imported(path string) string {
	if p.imports[path] == "" {
		p.imports[path] = fmt.Sprint(p.agent, "_", len(p.imports))
	}
	return p.imports[path]
}

// runtime returns the name of the agent's package mutant.
func (p *planter) runtime() string { return p.imported(agent.MutantPath) }

// Type implements [operator.Namer]. The type checker refuses a type that has no name here.
func (p *planter) Type(t types.Type) string {
	return types.TypeString(t, func(other *types.Package) string {
		if other == p.checked {
			return ""
		} else if _, err := p.Importer.Import(other.Path()); err != nil { // the compiler is only given direct imports
			return p.agent + "_unknown"
		}
		return p.imported(other.Path())
	})
}

// Error implements [operator.Namer].
func (p *planter) Error(message string) string {
	return p.runtime() + ".Error(" + strconv.Quote(message) + ")"
}

// blame marks code, so that an error in it is laid to some mutants.
func (p *planter) blame(code string, mutants ...*planting) string {
	p.suspects = append(p.suspects, mutants)
	return fmt.Sprintf("/*%s %d */%s/*%[1]s -1 */", p.agent, len(p.suspects)-1, code)
}

// A problem is an error in a new source.
type problem struct {
	at      token.Position // there
	line    int            // in the old one
	message string
}

// uproot takes out the mutants that a problem is in, or else those of its line, or else all. It reports whether any were left.
func (p *planter) uproot(src []byte, problem problem) (dropped bool) {
	var blamed, all []*planting
	for _, h := range p.hosts {
		all = append(all, h.mutants...)
		if p.tokens.Position(h.from).Line <= problem.line && problem.line <= p.tokens.Position(h.to).Line {
			blamed = append(blamed, h.mutants...)
		}
	}
	mark, n := []byte("/*"+p.agent+" "), -1
	if at := bytes.LastIndex(src[:problem.at.Offset], mark); at >= 0 {
		_, _ = fmt.Fscan(bytes.NewReader(src[at+len(mark):]), &n)
	}
	if n >= 0 {
		blamed = p.suspects[n]
	} else if blamed == nil {
		blamed = all
	}
	for _, m := range blamed {
		dropped, m.Unplanted = dropped || m.Unplanted == "", illTyped
	}
	return dropped
}

// problems parses and checks the package with new sources.
func (p *pkg) problems(sources map[string][]byte) (found []problem) {
	fset := token.NewFileSet()
	note := func(at token.Pos, message string) {
		found = append(found, problem{fset.PositionFor(at, false), fset.Position(at).Line, message})
	}
	var trees []*ast.File
	for _, f := range p.files {
		src, changed := sources[f.path]
		if !changed {
			src = f.src
		}
		tree, err := parser.ParseFile(fset, f.path, src, parser.ParseComments|parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			first := slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
			note(tree.FileStart+token.Pos(first.Pos.Offset), first.Msg)
		}
		trees = append(trees, tree)
	}
	if len(found) > 0 {
		return found
	}
	checker := types.Config{GoVersion: p.GoVersion, Importer: p.Importer, Sizes: p.Sizes}
	if p.GoVersion != "" && version.Compare(p.GoVersion, FirstGeneric) < 0 {
		checker.GoVersion = FirstGeneric
	}
	checker.Error = func(err error) {
		if problem, ok := errors.AsType[types.Error](err); ok && problem.Msg[0] != '\t' { // which goes on from another
			note(problem.Pos, problem.Msg)
		}
	}
	_, _ = checker.Check(p.Path, fset, trees, nil)
	return found
}
