// Package cover adds the probes that record which tests run each statement.
//
// Each test has a bitmap with a bit for every statement of the program, and the runtime knows the bitmap of
// the current goroutine's test. A probe sets its statement's bit there. Without the prefix that the rewriter
// gives its names, the probe of a package's statement number 23 is:
//
//	g()        sink[0] = runtime.Rtsearch_set(runtime.Rtsearch_bitmap()+offset+2, 1<<7); g()
//
// A hook adds those two functions to the runtime.
// The variable offset says where the package's bits start. The variable sink has size zero. The compiler is
// told that sink is a counter of cmd/cover's, so its inliner charges nothing for the whole assignment.
//
// This file probes statements. worker.go handles the goroutines that work for
// one test after another, and checksum.go sums up the declarations of a package.
package cover

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// inTestCode is the reason that the site table gives for a call in test code that has no probes.
const inTestCode = "it is test code"

// A Prober adds the probes of statements to the files of one package.
type Prober struct {
	pkg        *unit.Package
	probeTests bool             // whether test code gets probes too, and declarations get checksums
	indexes    map[ast.Node]int // of each probed statement, in the table's Statements
	declared   bool             // a file has the declarations that the probes use
}

// NewProber returns a Prober for pkg. With probeTests, it also probes the statements of test code,
// which is test files and helpers that take a *testing.T or the like, and puts checksums of the
// declarations in the site table.
func NewProber(pkg *unit.Package, probeTests bool) *Prober {
	return &Prober{pkg: pkg, probeTests: probeTests, indexes: make(map[ast.Node]int)}
}

// ProbeFile adds probes to the statements of f, and lists its statements and calls in the site table.
func (p *Prober) ProbeFile(f *unit.File) {
	table := p.pkg.Table
	firstOfFile := len(table.Statements)
	for _, decl := range f.Syntax.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && f.MustNotGrowStack(function) {
			continue
		}
		firstOfDecl := len(table.Statements)
		d := &declProber{File: f, indexes: p.indexes, skipsStatements: !p.probeTests && f.IsTestCode(decl)}
		ast.Inspect(decl, d.visit)
		if p.probeTests {
			addChecksum(f, decl, firstOfDecl)
		}
	}
	if len(table.Statements) > firstOfFile {
		f.Insert(f.Syntax.Name.End(), fmt.Sprintf(`; import %s_runtime "runtime"`, p.pkg.Prefix))
	}
	if !p.declared {
		declareShared(f)
		p.declared = true
	}
}

// StatementIndex returns the index of n in the table's Statements, if n is a statement that has a probe.
func (p *Prober) StatementIndex(n ast.Node) (index int, ok bool) {
	index, ok = p.indexes[n]
	return index, ok
}

// InlineCostSink returns the name of the variable that the compiler must
// take for a counter of cmd/cover's. It returns "" if no file has been probed.
func (p *Prober) InlineCostSink() string {
	if !p.declared {
		return ""
	}
	return p.pkg.Prefix + "_sink"
}

// sharedDecls declares what the probes of all files use. It is a format, whose operands are the prefix of the
// names that the rewriter adds, and the id of the package's first site, by which the agent knows the package.
// The function _receive tells the agent that a goroutine has taken a job from a channel; see worker.go.
const sharedDecls = `; var %[1]s_sink [1]struct{}` +
	`; var %[1]s_offset = %[1]s.Offset(%#[2]x)` +
	`; func %[1]s_receive() { %[1]s.Receive() }`

// declareShared adds sharedDecls to the package's first file, just after the imports. The offset is
// then initialised ahead of the package's own variables, and leaves their order of initialisation as it is.
func declareShared(f *unit.File) {
	endOfImports := f.Syntax.Name.End()
	f.Insert(endOfImports, fmt.Sprintf("; import %s %q", f.Pkg.Prefix, agent.CoverPath))
	for _, decl := range f.Syntax.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT {
			endOfImports = decl.End()
		}
	}
	f.Insert(endOfImports, fmt.Sprintf(sharedDecls, f.Pkg.Prefix, f.Pkg.FirstID))
}

// A declProber probes one top-level declaration.
type declProber struct {
	*unit.File
	indexes map[ast.Node]int // shared with the Prober
	// skipsStatements says that the declaration is test code whose statements get no probes.
	// Its calls are still listed, and a loop that takes jobs from a channel still reports each job; see worker.go.
	skipsStatements bool
}

// visit is the callback of [ast.Inspect].
func (d *declProber) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.FuncLit:
		// cgo wraps a call of C in a function literal, whose statements are not in the user's source.
		return !d.IsCgoWrapper(n.Body)
	case *ast.BlockStmt:
		d.probeList(n.List)
	case *ast.CaseClause:
		d.probeList(n.Body)
	case *ast.CommClause:
		d.probeList(n.Body)
	case *ast.IfStmt:
		// else if c {}        else { probe; if c {} }
		if elseIf, ok := n.Else.(*ast.IfStmt); ok && d.needsProbe(elseIf) {
			probe := d.addStatement(elseIf)
			d.Wrap(elseIf, unit.StatementLayer, "{"+probe, "}")
		}
	case *ast.ForStmt:
		followJobsInFor(d.File, n)
	case *ast.RangeStmt:
		followJobsInRange(d.File, n)
	case *ast.CallExpr:
		if d.Pkg.Info.CallsFunction(n) {
			index := d.AddCall(n)
			if d.skipsStatements {
				d.Pkg.Table.Calls[index].Unprobed = inTestCode
			}
		}
	}
	return true
}

// probeList probes each statement of a list. A probe goes after a label, so that a goto runs the probe too.
// But a label that a break or a continue names has to stay on its loop, so there the probe goes first:
//
//	retry: f()                    retry: probe; f()
//	outer: for { break outer }    probe; outer: for { break outer }
func (d *declProber) probeList(list []ast.Stmt) {
	for _, s := range list {
		at := s.Pos()
		for {
			labeled, ok := s.(*ast.LabeledStmt)
			if !ok {
				break
			}
			s = labeled.Stmt
			if !syntax.IsBreakOrContinueTarget(labeled) {
				at = s.Pos()
			}
		}
		if d.needsProbe(s) {
			probe := d.addStatement(s)
			d.Insert(at, probe)
		}
	}
}

// needsProbe reports whether s gets a probe. A statement that does nothing by itself gets no probe.
func (d *declProber) needsProbe(s ast.Stmt) bool {
	if d.skipsStatements {
		return false
	}
	switch s := s.(type) {
	case *ast.BlockStmt, *ast.EmptyStmt, *ast.CaseClause, *ast.CommClause:
		return false
	case *ast.AssignStmt:
		onlyMarksUsed := len(s.Lhs) == 1 && syntax.IsBlank(s.Lhs[0]) && syntax.IsIdent(s.Rhs[0]) // _ = x
		return !onlyMarksUsed
	case *ast.DeclStmt:
		decl := s.Decl.(*ast.GenDecl)
		hasValues := func(spec ast.Spec) bool { return len(spec.(*ast.ValueSpec).Values) > 0 }
		return decl.Tok == token.VAR && slices.ContainsFunc(decl.Specs, hasValues)
	}
	return true
}

// addStatement lists s in the site table, and returns the code of its probe.
func (d *declProber) addStatement(s ast.Stmt) (probe string) {
	table := d.Pkg.Table
	index := len(table.Statements)
	table.Statements = append(table.Statements, d.Positions.Describe(d.header(s)))
	d.indexes[s] = index

	const format = "%[1]s_sink[0] = %[1]s_runtime.Rtsearch_set(%[1]s_runtime.Rtsearch_bitmap()+%[1]s_offset+%[2]d, %[3]d);"
	return fmt.Sprintf(format, d.Pkg.Prefix, index/8, 1<<(index%8))
}

// header returns the part of s up to and including the opening brace of its
// first block, or all of s if it has no block. The statements of a block are listed apart.
func (d *declProber) header(s ast.Stmt) syntax.Span {
	header := syntax.Span{From: s.Pos(), To: s.End()}
	ast.Inspect(s, func(n ast.Node) bool {
		block, isBlock := n.(*ast.BlockStmt)
		if isBlock && !d.IsCgoWrapper(block) {
			header.To = min(header.To, block.Lbrace+1)
		}
		return !isBlock && n != nil && n.Pos() < header.To
	})
	return header
}
