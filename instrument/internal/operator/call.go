package operator

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/sqltext"
)

// A call is one of a function, with what the types say of it.
type call struct {
	*ast.CallExpr
	signature *types.Signature // nil for a conversion or a built-in
	pkg, name string           // empty for a function value
	receiver  types.Type       // of the method as it is declared
}

func (f *file) describe(e *ast.CallExpr) call {
	c := call{CallExpr: e}
	if fun := f.Info.Types[e.Fun]; fun.IsValue() {
		c.signature, _ = fun.Type.Underlying().(*types.Signature)
	}
	if callee, ok := typeutil.Callee(f.Info, e).(*types.Func); ok && callee.Pkg() != nil {
		if c.pkg, c.name = callee.Pkg().Path(), callee.Name(); callee.Signature().Recv() != nil {
			c.receiver = callee.Signature().Recv().Type()
		}
	}
	return c
}

func (c call) in(packages ...string) bool { return slices.Contains(packages, c.pkg) }

func (c call) named(names ...string) bool { return slices.Contains(names, c.name) }

// parameter returns the name and the type of the one that takes an argument.
func (c call) parameter(i int) (string, types.Type) {
	parameters := c.signature.Params()
	p := parameters.At(min(i, parameters.Len()-1))
	if list, ok := p.Type().Underlying().(*types.Slice); ok && c.signature.Variadic() && i >= parameters.Len()-1 && !c.Ellipsis.IsValid() {
		return p.Name(), list.Elem()
	}
	return p.Name(), p.Type()
}

// values returns the place of a last parameter of the type ...any, or -1.
func (c call) values() int {
	last := c.signature.Params().Len() - 1
	if c.signature.Variadic() {
		if list, ok := c.signature.Params().At(last).Type().Underlying().(*types.Slice); ok && isEmptyInterface(list.Elem()) {
			return last
		}
	}
	return -1
}

// format returns the place of a string that such values follow, or -1.
func (c call) format() int {
	if i := c.values() - 1; i >= 0 && isString(c.signature.Params().At(i).Type()) {
		return i
	}
	return -1
}

// query returns the place of the parameter that takes SQL, or -1.
func (c call) query() int {
	last := c.signature.Params().Len() - 1
	if c.format() >= 0 && (some(c.signature.Results(), ofDatabase) || ofDatabase(c.receiver)) {
		return c.format()
	} else if last >= 0 && isString(c.signature.Params().At(last).Type()) && some(c.signature.Results(), isStatement) {
		return last
	}
	return -1
}

func isStatement(t types.Type) bool {
	return ofDatabase(t) && (strings.HasSuffix(nameOf(t), "Stmt") || strings.HasSuffix(nameOf(t), ".StatementDescription"))
}

func (f *file) call(e *ast.CallExpr) {
	c := f.describe(e)
	if f.builtin(e) == "make" {
		f.oversize(e)
	}
	if c.signature == nil {
		return
	}
	f.backend(c)
	f.dropEnding(c)
	if results := c.signature.Results(); c.in("time") && c.receiver == nil && results.Len() == 1 && isNamed(results.At(0).Type(), "time.Time") && !f.isStatement(e) {
		f.change(site.InvalidDate, e, f.text(e)+".AddDate(-100, 0, 0)")
	}
	if len(e.Args) == 0 || is[*types.Tuple](f.Info.TypeOf(e.Args[0])) || c.in("syscall") || strings.HasPrefix(c.pkg, "golang.org/x/sys/") {
		return // a wrong number for the kernel can hit another process
	}
	f.route(c)
	f.swapValues(c)
	for i, arg := range e.Args {
		if f.roles[arg] == unknown && !f.isNil(arg) {
			f.argument(c, i)
		}
	}
}

func (f *file) isStatement(e ast.Expr) bool {
	parent := f.parents[e]
	return is[*ast.ExprStmt](parent) || is[*ast.DeferStmt](parent) || is[*ast.GoStmt](parent)
}

// swapValues exchanges neighbours among the arguments of a query, or the targets of a Scan.
func (f *file) swapValues(c call) {
	first := c.values()
	if first < 0 || c.Ellipsis.IsValid() || len(c.Args) < first+2 {
		return
	}
	bound := c.query() >= 0 || ofDatabase(c.receiver)
	if first > 0 && !bound && !c.in("fmt") { // as in a helper, or a query builder
		text, _ := f.value(c.Args[first-1])
		bound = sqltext.Resembles(text)
	}
	for i := first; bound && i+1 < len(c.Args); i++ {
		a, b := c.Args[i], c.Args[i+1]
		if !isNamed(f.Info.TypeOf(a), "database/sql.NamedArg") { // whose order does not matter
			f.edit(site.SQLArguments, c.CallExpr, a.Pos(), b.End(), f.text(b)+string(f.src[f.offset(a.End()):f.offset(b.Pos())])+f.text(a))
		}
	}
}

// argument chooses the one operator that fits best.
func (f *file) argument(c call, i int) {
	arg := c.Args[i]
	name, t := c.parameter(i)
	switch {
	case isString(t):
		f.stringArgument(c, i, name)
	case c.in("context") && name == "key":
		f.retype(site.WrongKey, arg, "struct{}{}")
	case c.values() >= 0 && i >= c.values():
		if i == c.values() && c.format() < 0 && c.in("fmt", "log") {
			f.roles[arg] = message
		}
	case isDuration(t):
		if !c.in("time") || c.receiver == nil && !c.named("Sleep") || c.named("Add", "Reset") {
			f.lengthen(t, arg)
		}
	case isBasic(t, types.IsBoolean):
		f.change(site.ChangedArgument, arg, f.negated(arg))
	case isBasic(t, types.IsInteger|types.IsFloat):
		if !slices.Contains([]string{"pid", "pgid", "fd", "port"}, name) { // the next one is somebody else's
			f.change(site.ChangedArgument, arg, f.operand(arg)+"+1")
		}
	case isNamed(t, "context.Context"), !canBeNil(t), c.Ellipsis.IsValid() && i == len(c.Args)-1, f.isGeneric(c):
	case isStream(t):
		f.retype(site.NilStream, arg, "nil")
	default:
		f.retype(site.NilArgument, arg, "nil")
	}
}

// isGeneric reports whether the types of a call may come from its arguments.
func (f *file) isGeneric(c call) bool {
	callee, ok := typeutil.Callee(f.Info, c.CallExpr).(*types.Func)
	return ok && callee.Signature().TypeParams().Len() > 0
}

// retype is like replace, for a text of another type.
func (f *file) retype(op site.Operator, e ast.Expr, text string) {
	if fault := f.replace(op, e, text); fault != nil {
		fault.Retypes = true
	}
}

// The names that the standard library gives to parameters.
var (
	pathNames = []string{"name", "path", "dir", "root", "filename", "filenames", "dirname", "oldpath", "newpath", "oldname", "newname", "patterns"}
	urlNames  = []string{"url", "rawurl", "urlstr", "target"}
)

func (f *file) stringArgument(c call, i int, parameter string) {
	arg := c.Args[i]
	text, constant := f.value(arg)
	templates := c.in("text/template", "html/template")
	f.roles[arg] = settled
	switch {
	case !isString(f.Info.TypeOf(arg)):
	case i == c.query():
		f.roles[arg] = query
	case constant && sqltext.Resembles(text):
		f.roles[arg] = unknown
	case i == 0 && c.takesKey():
		f.misspell(site.WrongKey, arg)
	case templates && parameter == "name":
		f.misspell(site.WrongTemplate, arg)
	case slices.Contains(pathNames, parameter) && (templates || c.in("os", "io/fs", "io/ioutil", "embed") || c.in("net/http") && strings.HasPrefix(c.name, "ServeFile") || c.in("path/filepath") && c.named("Walk", "WalkDir")):
		f.change(site.InvalidPath, arg, f.text(arg)+`+"\x00"`) // no file can have that name, so none is made
	case slices.Contains(urlNames, strings.ToLower(parameter)) && (parameter != "target" || c.in("net/http/httptest")):
		f.change(site.InvalidURL, arg, `"://"+`+f.text(arg)) // which leads to no host
	case c.in("time") && parameter == "layout":
		f.replace(site.InvalidDate, arg, choose(text == "2006-02-01", `"2006-01-02"`, `"2006-02-01"`))
	case i == c.format(), c.in("errors", "log/slog") && i <= 1, c.in("net/http") && c.named("Error"), c.name == "WriteString":
		f.roles[arg] = message
	case constant && (isProse(text) || isURL(text)):
		f.roles[arg] = unknown
	default:
		f.change(site.ChangedArgument, arg, `"_"+`+f.text(arg))
	}
}

// takesKey reports whether the first argument names a header, a value of a form or of the environment.
func (c call) takesKey() bool {
	return isNamed(c.receiver, "net/http.Header", "net/url.Values", "net/textproto.MIMEHeader") ||
		isNamed(c.receiver, "net/http.Request") && c.named("FormValue", "PostFormValue", "FormFile", "PathValue", "Cookie") ||
		c.in("os") && c.named("Getenv", "LookupEnv", "Setenv", "Unsetenv")
}

// field takes a member of a composite literal.
func (f *file) field(key, value ast.Expr) {
	f.roles[key] = settled
	name, _ := key.(*ast.Ident)
	if v, ok := f.Info.Uses[name].(*types.Var); !ok || !v.IsField() || f.isNil(value) {
		return
	} else if is[*types.Signature](v.Type().Underlying()) {
		f.retype(site.NilCallback, value, "nil")
	} else {
		f.lengthen(v.Type(), value)
	}
}

// index takes the constant key of a map.
func (f *file) index(e *ast.IndexExpr) {
	if _, constant := f.value(e.Index); constant && is[*types.Map](f.Info.TypeOf(e.X).Underlying()) {
		f.roles[e.Index] = settled
		f.misspell(site.WrongKey, e.Index)
	}
}

func (f *file) lengthen(t types.Type, e ast.Expr) {
	if t != nil && isDuration(t) && !f.isZero(e) {
		f.change(site.TimeoutLengthened, e, "100*"+f.operand(e))
	}
}

// oversize asks for more than any machine has.
func (f *file) oversize(e *ast.CallExpr) {
	size := e.Args[len(e.Args)-1]
	if len(e.Args) > 1 && is[*types.Slice](f.Info.TypeOf(e).Underlying()) && types.Identical(types.Default(f.Info.TypeOf(size)), types.Typ[types.Int]) {
		f.change(site.OversizedAllocation, size, f.text(size)+"+1<<50").Retypes = true
	}
}
