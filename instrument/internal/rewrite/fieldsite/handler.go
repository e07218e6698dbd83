package fieldsite

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// A handler is a function in scope that a library calls with a request that it has decoded, and whose result the
// library encodes. Its last result is an error, and either of these holds:
//
//   - It is an exported method in the shape of a gRPC method: a context and a message, or a message and a stream.
//   - It takes a context first, and its own package passes it to a library.

// findCallbacks notes the functions that a file passes to libraries.
func (p *Prober) findCallbacks(file *ast.File) {
	for n := range ast.Preorder(file) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}
		if _, isLibrary := p.libraryCallee(call); !isLibrary {
			continue
		}
		for _, arg := range call.Args {
			switch arg := ast.Unparen(arg).(type) {
			case *ast.FuncLit:
				p.callbacks[arg] = true
			case *ast.Ident:
				p.callbacks[p.info.Uses[arg]] = true
			case *ast.SelectorExpr:
				p.callbacks[p.info.Uses[arg.Sel]] = true
			}
		}
	}
}

// isHandler reports whether a function's declaration or literal is a handler.
func (p *Prober) isHandler(function ast.Node) bool {
	var signature *types.Signature
	var isCallback, isExportedMethod bool
	switch function := function.(type) {
	case *ast.FuncLit:
		signature = p.info.TypeOf(function).(*types.Signature)
		isCallback = p.callbacks[function]
	case *ast.FuncDecl:
		object := p.info.Defs[function.Name].(*types.Func)
		signature = object.Signature()
		isCallback = p.callbacks[object]
		isExportedMethod = object.Exported() && function.Recv != nil
	}
	params, results := signature.Params(), signature.Results()
	if params.Len() < 2 || results.Len() == 0 || results.At(results.Len()-1).Type().String() != "error" {
		return false
	}
	first, second := params.At(0).Type(), params.At(1).Type()
	takesContext := types.Unalias(first).String() == "context.Context"
	isUnary := takesContext && carriesMessage(second)
	isStreaming := carriesMessage(first) && hasMethods(second)
	return isCallback && takesContext || isExportedMethod && params.Len() == 2 && (isUnary || isStreaming)
}

// carriesMessage reports whether t is a message, or a generic envelope for one, as Connect has.
func carriesMessage(t types.Type) bool {
	named, ok := types.Unalias(withoutPointer(t)).(*types.Named)
	return isMessage(t) || ok && slices.ContainsFunc(slices.Collect(named.TypeArgs().Types()), func(argument types.Type) bool {
		return isMessage(types.NewPointer(argument))
	})
}

// probeIfHandler probes what a function receives and returns, if the function is a handler.
func (f *file) probeIfHandler(function ast.Node, head *ast.FuncType, body *ast.BlockStmt) {
	if !f.isHandler(function) {
		return
	}
	atStart := f.AtStart(body.Lbrace, body)
	for _, param := range head.Params.List {
		for _, name := range param.Names {
			if !syntax.IsBlank(name) && f.isContainer(f.info.TypeOf(name)) {
				atStart(f.openProbe("PeekNewFields", f.add(f.entering(name))) + name.Name + ")")
			}
		}
	}
	if head.Results.NumFields() != 2 {
		return
	}
	ast.PreorderStack(body, nil, func(n ast.Node, stack []ast.Node) bool {
		if s, ok := n.(*ast.ReturnStmt); ok {
			var before unit.InsertionPoint
			if isListed(s, stack[len(stack)-1]) {
				before = f.Before(s)
			}
			f.probeResponse(s, head.Results.List[0], before)
		}
		return !is[*ast.FuncLit](n)
	})
}

// probeResponse probes the first of the two values that a handler returns. The insertion point may be nil.
func (f *file) probeResponse(s *ast.ReturnStmt, declared *ast.Field, before unit.InsertionPoint) {
	switch len(s.Results) {
	case 0:
		name := declared.Names[0]
		if before != nil && !syntax.IsBlank(name) && f.isContainer(f.info.TypeOf(name)) {
			response := f.leaving(s)
			response.Variable = name.Name
			before(f.openProbe("PeekFields", f.add(response)) + name.Name + ")")
		}
	case 1:
		call := ast.Unparen(s.Results[0])
		if f.isOperandPair(call) {
			f.wrapPair(call, "Fields", f.add(f.leaving(call)))
		}
	default:
		if response := ast.Unparen(s.Results[0]); f.isOperand(response) {
			f.probeLeaving(response, operands{list: s.Results, before: before})
		}
	}
}

// isOperandPair is like [file.isOperand], for the first of the two results of a call.
func (f *file) isOperandPair(e ast.Expr) bool {
	_, isLibrary := f.libraryCallee(e.(*ast.CallExpr))
	return !isLibrary && f.isContainer(f.resultsOf(e)[0])
}
