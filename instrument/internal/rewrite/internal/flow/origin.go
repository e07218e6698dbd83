package flow

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// An Origin says whether a site is an origin: a place where a value is made, or enters the scope.
type Origin struct {
	// Always says that the value is made at the site, or comes from an unknown place.
	Always bool
	// From lists the other packages that the value may come from. The site is an origin
	// if one of them is out of scope, which is known only when the program is linked.
	From []string
}

// Origin says whether the site n is an origin. The site is an expression, or a statement s += x.
func (f *Facts) Origin(n ast.Node) Origin {
	e, ok := n.(ast.Expr)
	if !ok {
		return Origin{Always: true}
	}
	e = ast.Unparen(e)
	isConcatenation := len(f.info.ConcatOperands(e)) > 1
	if f.info.IsConstant(e) || isConcatenation || f.info.ConvertedBytes(e) != nil || f.info.Builtin(e) == "append" {
		return Origin{Always: true}
	}
	if operand := f.info.ConversionOperand(e); operand != nil {
		return Origin{Always: !f.info.IsString(operand)}
	}
	switch e := e.(type) {
	case *ast.SliceExpr:
		return Origin{}
	case *ast.Ident:
		if !f.isFirstSiteOfValue(e) {
			return Origin{}
		}
	}
	t := f.newTracer()
	t.trace(f.values[e])
	if t.found.Always {
		return Origin{Always: true}
	}
	return t.found
}

// isFirstSiteOfValue reports whether name is the first read of a value that has no expression
// of its own, such as a parameter. Only then does the read of a variable stand for the value's origin.
func (f *Facts) isFirstSiteOfValue(name *ast.Ident) bool {
	value := f.values[name]
	if _, merged := value.(*ssa.Phi); merged {
		return false
	}
	made := value
	if member, ok := value.(*ssa.Extract); ok {
		made = member.Tuple
	}
	return !f.hasExpr[made] && f.firstRead[value] == name.Pos()
}

// A tracer follows a value backwards, through the variables and containers that have held it.
type tracer struct {
	facts *Facts
	seen  map[ssa.Value]bool
	found Origin
	// fillsCache says that the tracer was started to find the cached origin of
	// one variable. It starts no further tracers, because variables can form a cycle.
	fillsCache bool
}

func (f *Facts) newTracer() *tracer { return &tracer{facts: f, seen: make(map[ssa.Value]bool)} }

// addPackages notes that the value may come from the packages with the given paths.
func (t *tracer) addPackages(paths ...string) {
	for _, path := range paths {
		if path != t.facts.pkg.Path() && !slices.Contains(t.found.From, path) {
			t.found.From = append(t.found.From, path)
		}
	}
}

// trace adds the places that v may come from to the result.
func (t *tracer) trace(v ssa.Value) {
	if v == nil || t.seen[v] {
		return
	}
	t.seen[v] = true
	origin, ok := t.cachedOrigin(v)
	if !ok {
		t.traceOperands(v)
		return
	}
	t.addPackages(origin.From...)
	t.found.Always = t.found.Always || origin.Always
}

// cachedOrigin returns the origin of v from the cache, and first computes it if v is a variable.
// Many sites may share a variable, and tracing it may take long.
func (t *tracer) cachedOrigin(v ssa.Value) (Origin, bool) {
	origin, ok := t.facts.origins[v]
	if ok || t.fillsCache {
		return origin, ok
	}
	switch v.(type) {
	case *ssa.Global, *ssa.Alloc, *ssa.Phi:
		inner := t.facts.newTracer()
		inner.fillsCache = true
		inner.trace(v)
		t.facts.origins[v] = inner.found
		return inner.found, true
	}
	return Origin{}, false
}

// traceOperands goes one step back from v.
func (t *tracer) traceOperands(v ssa.Value) {
	switch v := v.(type) {
	case *ssa.Call:
		t.traceResult(v.Common())
	case *ssa.Parameter:
		if _, isLoopBody := v.Parent().Syntax().(*ast.RangeStmt); isLoopBody {
			t.found.Always = true // an unknown iterator passes the value
		}
		t.addPackages(t.facts.passedTo[v.Parent()]...)
	case *ssa.Global:
		t.traceGlobal(v)
	case *ssa.Alloc:
		t.traceWriters(v, *v.Referrers())
	case *ssa.Field:
		t.traceField(v.X, v.X.Type(), v.Field)
	case *ssa.FieldAddr:
		if pointer, ok := v.X.Type().Underlying().(*types.Pointer); ok {
			t.traceField(v.X, pointer.Elem(), v.Field)
		}
	case *ssa.Phi:
		for _, edge := range v.Edges {
			t.trace(edge)
		}
	case *ssa.UnOp, *ssa.Index, *ssa.IndexAddr, *ssa.Lookup, *ssa.Slice, *ssa.Extract,
		*ssa.Next, *ssa.Range, *ssa.TypeAssert, *ssa.ChangeType, *ssa.ChangeInterface:
		container := *v.(ssa.Instruction).Operands(nil)[0]
		t.trace(container)
	}
}

func (t *tracer) traceResult(call *ssa.CallCommon) {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		t.found.Always = t.found.Always || builtin.Name() == "String" // of package unsafe
		return
	}
	callee := call.StaticCallee()
	if from := packageOf(callee); from != nil && !mayReturnUnprobed(callee) {
		t.addPackages(from.Path())
	} else {
		t.found.Always = true
	}
}

// mayReturnUnprobed reports whether fn may return a text that has passed no site, even
// if fn is in scope. A generic function may hold the text as any type, and C has no probes.
func mayReturnUnprobed(fn *ssa.Function) bool {
	if generic := fn.Origin(); generic != nil {
		results := generic.Signature.Results()
		return results.Len() == 0 || !typekind.IsString(results.At(0).Type())
	}
	return strings.HasPrefix(fn.Name(), "_Cfunc_")
}

func (t *tracer) traceGlobal(v *ssa.Global) {
	if v.Pkg.Pkg != t.facts.pkg {
		t.addPackages(v.Pkg.Pkg.Path())
		return
	}
	uses := t.facts.globalUses[v]
	stored := slices.ContainsFunc(uses, func(use ssa.Instruction) bool {
		_, ok := use.(*ssa.Store)
		return ok
	})
	// A string that the package never assigns can get a value only from the linker.
	setByLinker := !stored && typekind.IsString(v.Type().(*types.Pointer).Elem())
	if setByLinker || t.facts.embedded[v.Object()] {
		t.found.Always = true
	}
	t.traceWriters(v, uses)
}

// traceField traces the field with the given index in container, which is or points to a structType.
func (t *tracer) traceField(container ssa.Value, structType types.Type, index int) {
	if s, ok := structType.Underlying().(*types.Struct); ok {
		if s.Tag(index) != "" {
			t.found.Always = true // a decoder may have set the field
		}
		if from := s.Field(index).Pkg(); from != nil {
			t.addPackages(from.Path())
		}
	}
	t.trace(container)
}

// traceWriters looks among the uses of an address for code that may have written to it.
func (t *tracer) traceWriters(address ssa.Value, uses []ssa.Instruction) {
	for _, use := range uses {
		switch use := use.(type) {
		case *ssa.MakeInterface: // as in a call of Scan or Unmarshal
			t.found.Always = true
		case *ssa.FieldAddr:
			t.traceWriters(use, *use.Referrers())
		case *ssa.Store:
			// A string that is stored has passed a site of its own, but the strings in a container have not.
			if use.Addr == address && !typekind.IsString(use.Val.Type()) {
				t.trace(use.Val)
			}
		case ssa.CallInstruction:
			if to := packageOf(use.Common().StaticCallee()); to != nil {
				t.addPackages(to.Path())
			}
		}
	}
}
