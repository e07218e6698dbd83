package rewrite

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A flow is what SSA knows about the values of a package.
type flow struct {
	types        *types.Package
	program      *ssa.Program
	accessors    map[*ssa.Parameter]bool // the answers of accessed
	confined     map[*ssa.Alloc]bool     // and of confined
	values       map[ast.Expr]ssa.Value
	written      map[ssa.Value]bool                // the values of expressions other than names
	firstRead    map[ssa.Value]token.Pos           // of each value that a variable holds
	handedTo     map[*ssa.Function][]string        // the packages that get each function as an argument
	embedded     map[types.Object]bool             // the variables that //go:embed fills
	uses         map[*ssa.Global][]ssa.Instruction // what Referrers is for other values
	provenances  map[ssa.Value]provenance          // of the variables that have been traced
	literalFuncs map[*ast.FuncLit]*ssa.Function
	usedAsValue  map[*ssa.Function]bool // the functions whose values may reach code out of scope
	fields       *fieldUses
	byteHandlers map[*ssa.Function]bool // the answers of handlesBytes
	initialises  bool                   // the package has code to run before main
}

func analyse(fset *token.FileSet, checked *types.Package, files []*ast.File, info *types.Info) *flow {
	mode := ssa.GlobalDebug | ssa.BuildSerially
	if slices.ContainsFunc(files, hasGiant) {
		mode |= ssa.NaiveForm
	}
	program := ssa.NewProgram(fset, mode)
	for _, imported := range checked.Imports() {
		program.CreatePackage(imported, nil, nil, true)
	}
	built := program.CreatePackage(checked, files, info, false)
	built.Build()

	fl := &flow{
		types:        checked,
		program:      program,
		accessors:    make(map[*ssa.Parameter]bool),
		confined:     make(map[*ssa.Alloc]bool),
		values:       make(map[ast.Expr]ssa.Value),
		written:      make(map[ssa.Value]bool),
		firstRead:    make(map[ssa.Value]token.Pos),
		handedTo:     make(map[*ssa.Function][]string),
		embedded:     make(map[types.Object]bool),
		uses:         make(map[*ssa.Global][]ssa.Instruction),
		provenances:  make(map[ssa.Value]provenance),
		literalFuncs: make(map[*ast.FuncLit]*ssa.Function),
		usedAsValue:  make(map[*ssa.Function]bool),
		fields:       &fieldUses{types: checked, open: make(map[string]bool), stored: make(map[string][]*ssa.Function)},
		byteHandlers: make(map[*ssa.Function]bool),
		initialises:  checked.Name() == "main" || callsAtInit(built),
	}
	fl.index(built.Func("init"), info)
	for _, file := range files {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				fl.index(program.FuncValue(info.Defs[decl.Name].(*types.Func)), info)
			case *ast.GenDecl:
				fl.indexEmbedded(decl, info)
			}
		}
	}
	for name, functions := range fl.fields.stored {
		if !fl.fields.isClosed(name) {
			for _, fn := range functions {
				fl.noteFuncValue(fn)
			}
		}
	}
	return fl
}

// hasGiant reports whether a file has a function whose variables take too long to put in
// registers, which costs their number times that of the branches. A generated parser can
// have one. Left in memory, a variable tells less about the origin of its value.
func hasGiant(file *ast.File) bool {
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

// callsAtInit reports whether initialising p calls a function or makes a map.
func callsAtInit(p *ssa.Package) bool {
	for _, block := range p.Func("init").Blocks {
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

func (fl *flow) index(fn *ssa.Function, info *types.Info) {
	if fn == nil {
		return
	}
	if literal, ok := fn.Syntax().(*ast.FuncLit); ok {
		fl.literalFuncs[literal] = fn
	}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			fl.fields.index(instr)
			if !fl.fields.noteStore(instr) {
				fl.indexFuncValues(instr)
			}
			for _, operand := range instr.Operands(nil) {
				if global, ok := (*operand).(*ssa.Global); ok {
					fl.uses[global] = append(fl.uses[global], instr)
				}
			}
			switch instr := instr.(type) {
			case *ssa.DebugRef:
				fl.indexRef(instr, info)
			case ssa.CallInstruction:
				fl.indexCallbacks(instr.Common())
			}
		}
	}
	for _, inner := range fn.AnonFuncs {
		fl.index(inner, info)
	}
}

func (fl *flow) indexFuncValues(instr ssa.Instruction) {
	operands := instr.Operands(nil)
	switch instr.(type) {
	case *ssa.DebugRef:
		return
	case ssa.CallInstruction:
		operands = operands[1:] // the first is the callee
	}
	for _, operand := range operands {
		if fn, ok := (*operand).(*ssa.Function); ok {
			fl.noteFuncValue(fn)
		}
	}
}

func (fl *flow) noteFuncValue(fn *ssa.Function) {
	// A method value or an instance is a function of its own, with the object of the declared one.
	if fn.Object() != nil {
		fl.usedAsValue[fl.program.FuncValue(fn.Object().(*types.Func).Origin())] = true
	}
}

func (fl *flow) indexRef(ref *ssa.DebugRef, info *types.Info) {
	// An element of a literal is also given the value that is stored for it.
	if _, boxed := ref.X.(*ssa.MakeInterface); ref.IsAddr || boxed && !is[*types.Interface](info.TypeOf(ref.Expr)) {
		return
	}
	fl.values[ref.Expr] = ref.X
	if name, ok := ref.Expr.(*ast.Ident); !ok {
		fl.written[ref.X] = true
	} else if first, ok := fl.firstRead[ref.X]; info.Types[name].IsValue() && (!ok || name.Pos() < first) {
		fl.firstRead[ref.X] = name.Pos()
	}
}

func (fl *flow) indexCallbacks(call *ssa.CallCommon) {
	to := packageOf(call.StaticCallee())
	if to == nil || to == fl.types {
		return
	}
	for _, arg := range call.Args {
		if named, ok := arg.(*ssa.ChangeType); ok {
			arg = named.X
		}
		if closure, ok := arg.(*ssa.MakeClosure); ok {
			arg = closure.Fn
		}
		if fn, ok := arg.(*ssa.Function); ok {
			fl.handedTo[fn] = append(fl.handedTo[fn], to.Path())
		}
	}
}

func (fl *flow) indexEmbedded(decl *ast.GenDecl, info *types.Info) {
	for _, spec := range decl.Specs {
		if spec, ok := spec.(*ast.ValueSpec); ok && (hasDirective(decl.Doc, "embed") || hasDirective(spec.Doc, "embed")) {
			fl.embedded[info.Defs[spec.Names[0]]] = true
		}
	}
}

// packageOf returns the package that declares fn, if that is known.
func packageOf(fn *ssa.Function) *types.Package {
	switch {
	case fn == nil:
		return nil
	case fn.Object() != nil:
		return fn.Object().Pkg()
	case fn.Pkg != nil:
		return fn.Pkg.Pkg
	}
	return nil
}

// constantIn returns the constant that a variable holds where it is read, or nil.
func (fl *flow) constantIn(name *ast.Ident) constant.Value {
	if c, ok := fl.values[name].(*ssa.Const); ok {
		return c.Value
	}
	return nil
}

// boxed reports whether the value of e, which is not a name, goes straight into an interface.
func (fl *flow) boxed(e ast.Expr) (boxed bool) {
	value := fl.values[e]
	if value == nil || value.Referrers() == nil {
		return false
	}
	for _, use := range *value.Referrers() {
		switch use := use.(type) {
		case *ssa.MakeInterface:
			boxed = true
		case *ssa.DebugRef:
			if _, named := use.Expr.(*ast.Ident); named { // it is the variable that is boxed
				return false
			}
		}
	}
	return boxed
}

// private reports whether no other function can change the variable that name reads.
func (fl *flow) private(name *ast.Ident) bool {
	value, known := fl.values[name]
	load, ok := value.(*ssa.UnOp)
	if !ok || load.Op != token.MUL || load.Pos() != name.Pos() {
		return known // SSA keeps it in a register
	}
	variable, ok := load.X.(*ssa.Alloc)
	return ok && !variable.Heap
}

// assignedHereOnly is like private, but allows for closures that only read the variable.
func (fl *flow) assignedHereOnly(name *ast.Ident) bool {
	if fl.private(name) {
		return true
	}
	load, ok := fl.values[name].(*ssa.UnOp)
	if !ok {
		return false
	}
	variable, ok := load.X.(*ssa.Alloc)
	if _, known := fl.confined[variable]; ok && !known {
		fl.confined[variable] = confined(variable, true)
	}
	return ok && fl.confined[variable]
}

// confined reports whether a variable is only read and captured, or perhaps assigned by its name.
func confined(address ssa.Value, assignable bool) bool {
	return !slices.ContainsFunc(*address.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.UnOp:
			return false
		case *ssa.DebugRef: // with & there would be no other trace of the pointer in p := &s; *p = x
			return !isName(use.Expr)
		case *ssa.Store:
			return use.Addr != address || !assignable
		case *ssa.MakeClosure:
			return !confined(use.Fn.(*ssa.Function).FreeVars[slices.Index(use.Bindings, address)], false)
		}
		return true
	})
}
