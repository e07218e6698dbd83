package fieldsite

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// A callee is a function of a library that may read or fill the fields of what it is handed.
type callee struct {
	path      string           // of its package
	signature *types.Signature // as it is declared, with any type parameters
	decodes   bool             // its name says that it fills its last argument, and does not read it
}

// edgePackages lists the parts of the standard library through which values enter and leave
// a program. The others only compute with values or hold them, often in hot loops, or have hooks that see the text.
var edgePackages = []string{"archive", "database", "encoding", "flag", "html/template", "mime", "net", "os", "text/template"}

// decoderName matches the names that libraries give to functions which only fill an argument.
var decoderName = lazy.Regexp(`Decode|Unmarshal|Bind|[sS]can|Parser$|^Recv|^Read`)

// libraryCallee returns what a call calls, if the call's arguments and results cross the edge of the scope.
func (p *Prober) libraryCallee(call *ast.CallExpr) (c callee, ok bool) {
	if !p.info.CallsFunction(call) {
		return callee{}, false
	}
	object := typeutil.Callee(p.info.Info, call)
	if object == nil || object.Pkg() == nil || !typekind.Is[*types.Signature](object.Type()) {
		return callee{}, false
	}
	if function, ok := object.(*types.Func); ok {
		object = function.Origin()
	}
	c = callee{
		path:      object.Pkg().Path(),
		signature: object.Type().Underlying().(*types.Signature),
		decodes:   decoderName().MatchString(object.Name()),
	}
	switch {
	case object.Pkg() == p.pkg.Types || p.inScope(c.path):
		// Programs declare interfaces of their own for the rows and decoders of libraries.
		receiver := c.signature.Recv()
		return c, c.decodes && receiver != nil && types.IsInterface(receiver.Type()) && c.takesAnything()
	case c.path == "fmt":
		return c, c.decodes
	case site.IsStandard(c.path):
		return c, slices.ContainsFunc(edgePackages, func(edge string) bool { return strings.HasPrefix(c.path+"/", edge+"/") })
	}
	return c, !c.handlesContainers()
}

// parameter returns the type of the parameter for the argument with index i, and whether that parameter is variadic.
func (c callee) parameter(i int) (t types.Type, variadic bool) {
	params := c.signature.Params()
	if last := params.Len() - 1; c.signature.Variadic() && i >= last {
		return params.At(last).Type().Underlying().(*types.Slice).Elem(), true
	}
	return params.At(i).Type(), false
}

// takesAnything reports whether the last parameter is an empty interface.
func (c callee) takesAnything() bool {
	n := c.signature.Params().Len()
	if n == 0 {
		return false
	}
	last, _ := c.parameter(n - 1)
	return isEmptyInterface(last)
}

// handlesContainers reports whether c is a generic helper for slices or maps, which cannot look into their elements.
func (c callee) handlesContainers() bool {
	for param := range c.signature.Params().Variables() {
		t := param.Type()
		container, hasElements := t.(interface{ Elem() types.Type })
		if hasElements && !typekind.Is[*types.Pointer](t) && typekind.IsTypeParam(container.Elem()) ||
			typekind.ConstraintLists(t, typekind.Is[*types.Slice]) || typekind.ConstraintLists(t, typekind.Is[*types.Map]) {
			return true
		}
	}
	return false
}

// returnsNothingNew reports whether the results of c only show what the program has at hand:
// c is a getter of a struct that is data, or returns a template.
func (c callee) returnsNothingNew() bool {
	if site.IsStandard(c.path) && strings.HasSuffix(c.path, "/template") {
		return true
	}
	receiver := c.signature.Recv()
	if receiver == nil || c.signature.Params().Len() > 0 || c.signature.Results().Len() > 1 {
		return false
	}
	fields, ok := withoutPointer(receiver.Type()).Underlying().(*types.Struct)
	return ok && isData(fields) && slices.ContainsFunc(slices.Collect(fields.Fields()), (*types.Var).Exported)
}
