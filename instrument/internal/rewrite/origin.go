package rewrite

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// origin reports whether the value of a site is made there or comes from an
// unknown place. If not, it lists the other packages that it may come from:
// only the whole program shows whether they are in scope.
func (f *file) origin(n ast.Node) (always bool, from []string) {
	e, ok := n.(ast.Expr)
	if !ok {
		return true, nil // s += x
	}
	e = ast.Unparen(e)
	if f.info.Types[e].Value != nil || len(f.chain(e)) > 1 || f.bytesOf(e) != nil || f.builtin(e) == "append" {
		return true, nil
	}
	if operand := f.converted(e); operand != nil {
		return !f.isString(operand), nil
	}
	value := f.values[e]
	switch e := e.(type) {
	case *ast.SliceExpr:
		return false, nil
	case *ast.Ident:
		// A variable stands for a value that has no site of its own, such as a
		// parameter, and then only where it is first read.
		made := value
		if member, ok := value.(*ssa.Extract); ok {
			made = member.Tuple
		}
		if _, merged := value.(*ssa.Phi); merged || f.written[made] || f.firstRead[value] != e.Pos() {
			return false, nil
		}
	}
	t := f.newTracer()
	t.trace(value)
	if t.always {
		return true, nil
	}
	return false, t.from
}

// A tracer follows a value back, through the containers that held it.
type tracer struct {
	*flow
	seen   map[ssa.Value]bool
	within bool // it is finding the provenance of a variable
	provenance
}

// A provenance is the result of a tracer.
type provenance struct {
	always bool
	from   []string
}

func (fl *flow) newTracer() *tracer { return &tracer{flow: fl, seen: make(map[ssa.Value]bool)} }

func (t *tracer) add(paths ...string) {
	for _, path := range paths {
		if path != t.types.Path() && !slices.Contains(t.from, path) {
			t.from = append(t.from, path)
		}
	}
}

func (t *tracer) trace(v ssa.Value) {
	if v == nil || t.seen[v] {
		return
	}
	t.seen[v] = true
	p, known := t.provenances[v]
	switch v.(type) {
	case *ssa.Global, *ssa.Alloc, *ssa.Phi: // which many sites may share, and may take long
		if !known && !t.within {
			inner := t.newTracer()
			inner.within = true
			inner.trace(v)
			t.provenances[v], p, known = inner.provenance, inner.provenance, true
		}
	}
	if !known {
		t.step(v)
	} else if t.add(p.from...); p.always {
		t.always = true
	}
}

func (t *tracer) step(v ssa.Value) {
	switch v := v.(type) {
	case *ssa.Call:
		t.call(v.Common())
	case *ssa.Parameter:
		_, loopBody := v.Parent().Syntax().(*ast.RangeStmt) // which an iterator calls
		t.always = t.always || loopBody
		t.add(t.handedTo[v.Parent()]...)
	case *ssa.Global:
		t.global(v)
	case *ssa.Alloc:
		t.variable(v, *v.Referrers())
	case *ssa.Field:
		t.field(v.X, v.X.Type(), v.Field)
	case *ssa.FieldAddr:
		if pointer, ok := v.X.Type().Underlying().(*types.Pointer); ok {
			t.field(v.X, pointer.Elem(), v.Field)
		}
	case *ssa.Phi:
		for _, edge := range v.Edges {
			t.trace(edge)
		}
	case *ssa.UnOp, *ssa.Index, *ssa.IndexAddr, *ssa.Lookup, *ssa.Slice, *ssa.Extract,
		*ssa.Next, *ssa.Range, *ssa.TypeAssert, *ssa.ChangeType, *ssa.ChangeInterface:
		t.trace(*v.(ssa.Instruction).Operands(nil)[0]) // the container comes first
	}
}

func (t *tracer) call(call *ssa.CallCommon) {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		t.always = t.always || builtin.Name() == "String"
	} else if from := packageOf(call.StaticCallee()); from != nil && !opaque(call.StaticCallee()) {
		t.add(from.Path())
	} else {
		t.always = true
	}
}

// opaque reports whether a function's result may pass no site, even in scope.
func opaque(fn *ssa.Function) bool {
	if generic := fn.Origin(); generic != nil {
		results := generic.Signature.Results()
		return results.Len() == 0 || !isString(results.At(0).Type())
	}
	return strings.HasPrefix(fn.Name(), "_Cfunc_")
}

func (t *tracer) global(v *ssa.Global) {
	if t.add(v.Pkg.Pkg.Path()); v.Pkg.Pkg != t.types {
		return
	}
	stored := slices.ContainsFunc(t.uses[v], func(use ssa.Instruction) bool {
		_, ok := use.(*ssa.Store)
		return ok
	})
	// A string that the package never sets is the linker's, or //go:embed's.
	t.always = t.always || t.embedded[v.Object()] || !stored && isString(v.Type().(*types.Pointer).Elem())
	t.variable(v, t.uses[v])
}

func (t *tracer) field(container ssa.Value, typ types.Type, i int) {
	if s, ok := typ.Underlying().(*types.Struct); ok {
		t.always = t.always || s.Tag(i) != "" // a decoder may have set it
		if from := s.Field(i).Pkg(); from != nil {
			t.add(from.Path())
		}
	}
	t.trace(container)
}

// variable looks for who else could have written to the memory at address.
func (t *tracer) variable(address ssa.Value, uses []ssa.Instruction) {
	for _, use := range uses {
		switch use := use.(type) {
		case *ssa.MakeInterface: // as for Scan and Unmarshal
			t.always = true
		case *ssa.FieldAddr:
			t.variable(use, *use.Referrers())
		case *ssa.Store:
			if use.Addr == address && !isString(use.Val.Type()) {
				t.trace(use.Val)
			}
		case ssa.CallInstruction:
			if to := packageOf(use.Common().StaticCallee()); to != nil {
				t.add(to.Path())
			}
		}
	}
}
