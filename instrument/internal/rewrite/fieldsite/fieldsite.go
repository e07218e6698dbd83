package fieldsite

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/order"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Prober adds the probes of fields to the files of one package.
type Prober struct {
	pkg     *unit.Package
	info    syntax.Info
	order   *order.Model
	inScope func(path string) bool

	depths    map[types.Type]int // caches holdsText; see there
	callbacks map[any]bool       // the function literals, and the objects of the functions, that are passed to a library
	targets   int                // how many variables of type agent.Target the package has so far
}

// NewProber returns a Prober for pkg. The function inScope reports whether an imported package has probes.
func NewProber(pkg *unit.Package, model *order.Model, inScope func(path string) bool) *Prober {
	p := &Prober{
		pkg: pkg, info: pkg.Info, order: model, inScope: inScope,
		depths: make(map[types.Type]int), callbacks: make(map[any]bool),
	}
	for _, f := range pkg.Files {
		p.findCallbacks(f.Syntax)
	}
	return p
}

// A file holds the state of the walk through one source file.
type file struct {
	*Prober
	*unit.File
	stack []ast.Node // the nodes around the node that is being visited, outermost first
}

// ProbeFile adds probes to the field sites of a file, and lists the sites in the site table.
func (p *Prober) ProbeFile(source *unit.File) {
	f := &file{Prober: p, File: source}
	earlierEdits := len(f.Edits)
	ast.PreorderStack(f.Syntax, nil, f.visit)
	if len(f.Edits) > earlierEdits {
		f.AddImport(f.Pkg.Prefix, agent.ImportPath)
	}
}

// visit is the callback of [ast.PreorderStack].
func (f *file) visit(n ast.Node, stack []ast.Node) bool {
	f.stack = stack
	switch n := n.(type) {
	case *ast.FuncDecl:
		// Even outside the standard library, a larger frame could break the linker's limit for nosplit functions.
		if n.Body == nil || f.MustNotGrowStack(n) || syntax.HasDirective(n.Doc, "nosplit") {
			return false
		}
		f.probeIfHandler(n, n.Type, n.Body)
	case *ast.FuncLit:
		if f.IsCgoWrapper(n.Body) {
			return false
		}
		f.probeIfHandler(n, n.Type, n.Body)
	case *ast.CallExpr:
		if f.info.IsConstant(n) {
			return false // its operands are not evaluated
		}
		// The compiler lays out many initialisers of package-level variables as data, which a probe would prevent.
		if callee, ok := f.libraryCallee(n); ok && slices.ContainsFunc(stack, is[*ast.BlockStmt]) {
			f.probeArguments(n, callee)
			f.probeResults(n, callee)
		}
	}
	return true
}

// is reports whether n is a T.
func is[T ast.Node](n ast.Node) bool {
	_, ok := n.(T)
	return ok
}

// agent returns the code that refers to one of the agent's names.
func (f *file) agent(name string) string { return f.Pkg.Prefix + "." + name }

// openProbe returns the start of a call of one of the agent's probes, up to the comma after the id.
func (f *file) openProbe(probe string, id site.ID) string {
	return fmt.Sprintf("%s(%#x, ", f.agent(probe), id)
}

// leaving returns the site of a value that leaves the scope.
func (f *file) leaving(n ast.Node) site.Site {
	s := f.Positions.Describe(n)
	s.Type = site.Fields
	s.Derivation = site.Relayed
	return s
}

// entering returns the site of a value that enters the scope.
func (f *file) entering(n ast.Node) site.Site {
	s := f.leaving(n)
	s.Derivation = site.Fetched
	s.Origin = true
	return s
}

// add lists s in the site table, and returns its id.
func (f *file) add(s site.Site) site.ID {
	table := f.Pkg.Table
	table.Sites = append(table.Sites, s)
	return f.Pkg.FirstID + site.ID(len(table.Sites)-1)
}

// addUnprobed lists s in the site table as a site that gets no probe, for the given reason.
func (f *file) addUnprobed(s site.Site, reason string) {
	s.Unprobed = reason
	f.add(s)
}
