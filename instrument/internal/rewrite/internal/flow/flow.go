// Package flow builds the SSA form of a package, and uses it to answer questions about the package's expressions.
//
// This file builds the SSA form and index.go indexes it. value.go says what an expression
// holds and who can change a variable, and origin.go says where a value comes from.
package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// Facts holds the SSA form of one package, and what is known from it.
type Facts struct {
	// Functions has the package's initialiser, and its declared functions, methods and function literals.
	Functions []*ssa.Function
	// RunsInit says that the package is a command, or that its own initialiser has code to run.
	RunsInit bool

	pkg     *types.Package
	info    syntax.Info
	program *ssa.Program

	values     map[ast.Expr]ssa.Value
	literals   map[*ast.FuncLit]*ssa.Function
	globalUses map[*ssa.Global][]ssa.Instruction
	hasExpr    map[ssa.Value]bool         // the values of expressions other than identifiers
	firstRead  map[ssa.Value]token.Pos    // where each value is first read from a variable
	passedTo   map[*ssa.Function][]string // the other packages that get each function as an argument
	embedded   map[types.Object]bool      // the variables that //go:embed fills

	// These cache answers.
	assignedLocally map[*ssa.Alloc]bool
	origins         map[ssa.Value]Origin
}

// Analyze builds and indexes the SSA form of a package.
func Analyze(pkg *unit.Package) *Facts {
	var trees []*ast.File
	for _, f := range pkg.Files {
		trees = append(trees, f.Syntax)
	}
	mode := ssa.GlobalDebug | ssa.BuildSerially
	if slices.ContainsFunc(trees, hasHugeFunction) {
		mode |= ssa.NaiveForm
	}
	program := ssa.NewProgram(pkg.Fset, mode)
	for _, imported := range pkg.Types.Imports() {
		program.CreatePackage(imported, nil, nil, true)
	}
	built := program.CreatePackage(pkg.Types, trees, pkg.Info.Info, false)
	built.Build()

	facts := &Facts{
		RunsInit:        pkg.Types.Name() == "main" || initCallsOrMakesMap(built),
		pkg:             pkg.Types,
		info:            pkg.Info,
		program:         program,
		values:          make(map[ast.Expr]ssa.Value),
		literals:        make(map[*ast.FuncLit]*ssa.Function),
		globalUses:      make(map[*ssa.Global][]ssa.Instruction),
		hasExpr:         make(map[ssa.Value]bool),
		firstRead:       make(map[ssa.Value]token.Pos),
		passedTo:        make(map[*ssa.Function][]string),
		embedded:        make(map[types.Object]bool),
		assignedLocally: make(map[*ssa.Alloc]bool),
		origins:         make(map[ssa.Value]Origin),
	}
	facts.indexFunction(built.Func("init"))
	for _, tree := range trees {
		for _, decl := range tree.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				facts.indexFunction(facts.Function(pkg.Info.Defs[decl.Name].(*types.Func)))
			case *ast.GenDecl:
				facts.indexEmbedded(decl)
			}
		}
	}
	return facts
}

// hasHugeFunction reports whether a file has a function whose variables would take too long to lift into
// SSA registers, as a generated parser may. The time grows with the number of variables times the number
// of branches. The price of leaving variables in memory is that they say less about where their values come from.
func hasHugeFunction(file *ast.File) bool {
	const limit = 1 << 23 // about a second
	return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		var variables, branches int64
		for n := range ast.Preorder(decl) {
			switch n := n.(type) {
			case *ast.AssignStmt:
				if n.Tok == token.DEFINE {
					variables += int64(len(n.Lhs))
				}
			case *ast.DeclStmt:
				variables++
			case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.CaseClause, *ast.CommClause, *ast.LabeledStmt:
				branches++
			}
		}
		return variables*branches > limit
	})
}

// initCallsOrMakesMap reports whether initialising pkg makes a map, or
// calls any function besides the initialisers of the imported packages.
func initCallsOrMakesMap(pkg *ssa.Package) bool {
	for _, block := range pkg.Func("init").Blocks {
		for _, instr := range block.Instrs {
			switch instr := instr.(type) {
			case *ssa.MakeMap:
				return true
			case *ssa.Call:
				if callee := instr.Call.StaticCallee(); callee == nil || callee.Name() != "init" {
					return true
				}
			}
		}
	}
	return false
}

// Value returns the SSA value of an expression, or nil if it has none, as in dead code.
func (f *Facts) Value(e ast.Expr) ssa.Value { return f.values[e] }

// Function returns the SSA form of a declared function or method, or nil.
// For an instance of a generic function, it returns the generic function.
func (f *Facts) Function(fn *types.Func) *ssa.Function { return f.program.FuncValue(fn.Origin()) }

// Literal returns the SSA form of a function literal, or nil.
func (f *Facts) Literal(lit *ast.FuncLit) *ssa.Function { return f.literals[lit] }

// GlobalUses returns the instructions of this package that refer to
// a package-level variable. SSA keeps no Referrers for such a variable.
func (f *Facts) GlobalUses(v *ssa.Global) []ssa.Instruction { return f.globalUses[v] }
