package text

import (
	"fmt"
	"go/ast"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/flow"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/maywrite"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/order"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// Options holds what a [Prober] needs to know of the build.
type Options struct {
	// ImportsInit reports whether any imported package has to be initialised.
	ImportsInit func() bool
	// InScope reports whether the imported package with the given path has probes. It is called often.
	InScope func(path string) bool
}

// A Prober adds the probes of texts to the files of one package.
type Prober struct {
	info        syntax.Info
	flow        *flow.Facts
	order       *order.Model
	writes      *maywrite.Analysis
	siteTypes   *siteTypes
	accessors   *accessors
	importsInit func() bool
	inScope     func(path string) bool

	markCount uint64 // how many marks the package has so far; see mark.go
}

// NewProber returns a Prober for pkg, whose SSA form is in facts.
func NewProber(pkg *unit.Package, facts *flow.Facts, model *order.Model, options Options) *Prober {
	inScope := options.InScope
	return &Prober{
		info:        pkg.Info,
		flow:        facts,
		order:       model,
		writes:      maywrite.Analyze(pkg, facts, inScope),
		siteTypes:   newSiteTypes(pkg, inScope),
		accessors:   newAccessors(pkg, facts),
		importsInit: options.ImportsInit,
		inScope:     inScope,
	}
}

// A file holds the state of the walk through one source file.
type file struct {
	*Prober
	*unit.File

	callIndexes  map[ast.Node]int       // of each call, in the table's Calls
	compared     map[ast.Expr]bool      // see findCompared
	uncopied     map[ast.Expr]bool      // the conversions string(b) for which the compiler makes no copy
	peekedGrowth map[*ast.CallExpr]bool // the appends whose probe also notes their write

	pendingLiterals []*ast.FuncLit        // the function literals whose bodies have yet to be probed
	lastListed      ast.Stmt              // the latest statement that was visited as a member of a list
	stampUses       map[ast.Expr]stampUse // the sites of the current function that use a stamp
}

// ProbeFile adds probes to the texts of a file, and lists its sites and calls in the site table.
func (p *Prober) ProbeFile(source *unit.File) {
	f := &file{
		Prober:       p,
		File:         source,
		callIndexes:  make(map[ast.Node]int),
		compared:     findCompared(p.info, source.Syntax),
		uncopied:     make(map[ast.Expr]bool),
		peekedGrowth: make(map[*ast.CallExpr]bool),
	}
	f.listTags()
	earlierEdits := len(f.Edits)
	for _, decl := range f.Syntax.Decls {
		switch decl := decl.(type) {
		case *ast.GenDecl:
			f.listExportedConstants(decl)
			f.probeGlobals(decl)
		case *ast.FuncDecl:
			if f.MustNotGrowStack(decl) {
				f.withoutProbes(site.MustNotGrowStack, func() { f.probeFunction(decl) })
			} else {
				f.probeFunction(decl)
			}
		}
	}
	if len(f.Edits) > earlierEdits {
		f.AddImport(f.Pkg.Prefix, agent.ImportPath)
	}
}

// agent returns the code that refers to one of the agent's names.
func (f *file) agent(name string) string { return f.Pkg.Prefix + "." + name }

// openProbe returns the start of a call of one of the agent's probes, up to the comma after the id.
func (f *file) openProbe(probe string, id site.ID) string {
	return fmt.Sprintf("%s(%#x, ", f.agent(probe), id)
}

// probeGlobals probes the initialisers of a package-level declaration.
func (f *file) probeGlobals(decl *ast.GenDecl) {
	for _, spec := range specsWithValues(decl) {
		if f.flow.RunsInit || f.importsInit() {
			f.probeGlobalSpec(decl, spec)
			continue
		}
		// A package with nothing to initialise has no place in the order of initialisation.
		// A probe would give it a place, and that can move the packages that import it.
		f.withoutProbes(site.StaticData, func() { f.probeGlobalSpec(decl, spec) })
	}
	f.probePendingLiterals()
	f.reportWrites(decl)
}

func (f *file) probeGlobalSpec(decl *ast.GenDecl, spec *ast.ValueSpec) {
	before, after := f.AroundSpec(decl, spec)
	targets := namesOf(spec)
	if len(spec.Values) != len(targets) {
		f.probeRegion(before, func(g *group) { g.visitAssignedValues(targets, spec.Values, after) })
		return
	}
	// Each value is an initialiser of its own, and so a region of its own.
	var others []ast.Expr
	for i, value := range spec.Values {
		text, isConstant := f.flow.StringConstant(value)
		if isConstant && f.info.IsString(targets[i]) && !syntax.IsBlank(targets[i]) {
			// The linker's -X flag may replace the constant, so the peek reads the variable.
			f.peekTarget(value, targets[i], after)
			added := &f.Pkg.Table.Sites[len(f.Pkg.Table.Sites)-1]
			added.Value = text
			f.noteDeclaration(added, value)
		} else {
			others = append(others, value)
		}
	}
	for _, value := range others {
		f.probeExprs(before, value)
	}
}

func (f *file) probeFunction(decl *ast.FuncDecl) {
	if decl.Body == nil {
		return
	}
	f.probeBody(decl.Body)
	f.probePendingLiterals()
	f.reportWrites(decl)
}

// probePendingLiterals probes the function literals that the walk has met, and the literals within them.
func (f *file) probePendingLiterals() {
	for len(f.pendingLiterals) > 0 {
		literal := f.pendingLiterals[0]
		f.pendingLiterals = f.pendingLiterals[1:]
		f.probeBody(literal.Body)
	}
}

// withoutProbes calls probe, and then takes back its edits. The sites
// that it has found stay in the site table, with the reason why they have no probe.
func (f *file) withoutProbes(reason string, probe func()) {
	table := f.Pkg.Table
	firstSite := len(table.Sites)
	firstCall := len(table.Calls)
	firstEdit := len(f.Edits)

	probe()

	f.Edits = f.Edits[:firstEdit]
	for i := firstSite; i < len(table.Sites); i++ {
		table.Sites[i].Unprobed = reason
	}
	for i := firstCall; i < len(table.Calls); i++ {
		table.Calls[i].Probed = false
	}
}

// addSite lists n in the site table as a site that gets a probe, and returns its id.
func (f *file) addSite(n ast.Node, siteType site.Type) site.ID {
	table := f.Pkg.Table
	if i, isCall := f.callIndexes[n]; isCall && siteType != site.Interface {
		table.Calls[i].Probed = true
	}
	table.Sites = append(table.Sites, f.newSite(n, siteType))
	return f.Pkg.FirstID + site.ID(len(table.Sites)-1)
}

// addUnprobedSite lists n in the site table as a site that gets no probe, for the given reason.
func (f *file) addUnprobedSite(n ast.Node, siteType site.Type, reason string) {
	s := f.newSite(n, siteType)
	s.Unprobed = reason
	f.Pkg.Table.Sites = append(f.Pkg.Table.Sites, s)
}

func (f *file) newSite(n ast.Node, siteType site.Type) site.Site {
	s := f.Positions.Describe(n)
	s.Type = siteType
	s.Derivation = f.DerivationOf(n)
	if s.Derivation != site.Relayed {
		origin := f.flow.Origin(n)
		s.Origin = origin.Always
		s.From = origin.From
	}
	return s
}
