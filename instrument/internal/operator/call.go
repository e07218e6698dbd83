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

// A call is a call expression, together with what the type checker knows about the callee.
type call struct {
	*ast.CallExpr
	signature *types.Signature // nil for a conversion or a built-in
	pkg, name string           // the callee's import path and name; empty if a function value is called
	receiver  types.Type       // the receiver's type in the method's declaration; nil for a function
}

// resolveCall looks up the callee of e.
func (f *file) resolveCall(e *ast.CallExpr) call {
	c := call{CallExpr: e}
	if fun := f.Info.Types[e.Fun]; fun.IsValue() {
		c.signature, _ = fun.Type.Underlying().(*types.Signature)
	}
	if callee, ok := typeutil.Callee(f.Info, e).(*types.Func); ok && callee.Pkg() != nil {
		c.pkg, c.name = callee.Pkg().Path(), callee.Name()
		if callee.Signature().Recv() != nil {
			c.receiver = callee.Signature().Recv().Type()
		}
	}
	return c
}

func (c call) inPackage(packages ...string) bool { return slices.Contains(packages, c.pkg) }

func (c call) hasName(names ...string) bool { return slices.Contains(names, c.name) }

// parameter returns the name and the type of the parameter that receives argument i.
// For a single argument of a variadic parameter, the type is the element type.
func (c call) parameter(i int) (string, types.Type) {
	parameters := c.signature.Params()
	p := parameters.At(min(i, parameters.Len()-1))
	if list, ok := p.Type().Underlying().(*types.Slice); ok && c.signature.Variadic() && i >= parameters.Len()-1 && !c.Ellipsis.IsValid() {
		return p.Name(), list.Elem()
	}
	return p.Name(), p.Type()
}

// variadicAnyIndex returns the index of the callee's ...any parameter, or -1 if it has none.
func (c call) variadicAnyIndex() int {
	last := c.signature.Params().Len() - 1
	if c.signature.Variadic() {
		if list, ok := c.signature.Params().At(last).Type().Underlying().(*types.Slice); ok && isEmptyInterface(list.Elem()) {
			return last
		}
	}
	return -1
}

// formatIndex returns the index of a string parameter just before a ...any parameter, as in Printf, or -1.
func (c call) formatIndex() int {
	if i := c.variadicAnyIndex() - 1; i >= 0 && isString(c.signature.Params().At(i).Type()) {
		return i
	}
	return -1
}

// sqlIndex returns the index of the parameter that takes SQL, as in Query or Prepare, or -1.
func (c call) sqlIndex() int {
	last := c.signature.Params().Len() - 1
	if c.formatIndex() >= 0 && (anyType(c.signature.Results(), isDatabaseType) || isDatabaseType(c.receiver)) {
		return c.formatIndex()
	}
	if last >= 0 && isString(c.signature.Params().At(last).Type()) && anyType(c.signature.Results(), isPreparedStatement) {
		return last
	}
	return -1
}

// isPreparedStatement reports whether t is a database library's type for a prepared statement.
func isPreparedStatement(t types.Type) bool {
	return isDatabaseType(t) && (strings.HasSuffix(qualifiedName(t), "Stmt") || strings.HasSuffix(qualifiedName(t), ".StatementDescription"))
}

// visitCall adds the faults of a call and of its arguments.
func (f *file) visitCall(e *ast.CallExpr) {
	c := f.resolveCall(e)
	if f.builtinName(e) == "make" {
		f.oversizeAllocation(e)
	}
	if c.signature == nil {
		return
	}
	f.visitBackendCall(c)
	f.dropCloseOrCommit(c)
	if results := c.signature.Results(); c.inPackage("time") && c.receiver == nil && results.Len() == 1 && isNamed(results.At(0).Type(), "time.Time") && !f.isStatement(e) {
		f.addRewrite(site.InvalidDate, e, f.text(e)+".AddDate(-100, 0, 0)")
	}
	if len(e.Args) == 0 || is[*types.Tuple](f.Info.TypeOf(e.Args[0])) || c.inPackage("syscall") || strings.HasPrefix(c.pkg, "golang.org/x/sys/") {
		return // a wrong argument of a system call could harm another process
	}
	f.visitRoute(c)
	f.swapSQLArguments(c)
	for i, arg := range e.Args {
		if f.roles[arg] == roleUnknown && !f.isNil(arg) {
			f.visitArgument(c, i)
		}
	}
}

// isStatement reports whether e is a whole statement, possibly after go or defer, so that its results are discarded.
func (f *file) isStatement(e ast.Expr) bool {
	parent := f.parents[e]
	return is[*ast.ExprStmt](parent) || is[*ast.DeferStmt](parent) || is[*ast.GoStmt](parent)
}

// swapSQLArguments adds faults that swap neighbouring arguments of an SQL command, or neighbouring targets of a Scan.
func (f *file) swapSQLArguments(c call) {
	first := c.variadicAnyIndex()
	if first < 0 || c.Ellipsis.IsValid() || len(c.Args) < first+2 {
		return
	}
	forSQL := c.sqlIndex() >= 0 || isDatabaseType(c.receiver)
	if first > 0 && !forSQL && !c.inPackage("fmt") { // the callee may be the user's own wrapper, or a query builder
		text, _ := f.stringValue(c.Args[first-1])
		forSQL = sqltext.Resembles(text)
	}
	for i := first; forSQL && i+1 < len(c.Args); i++ {
		a, b := c.Args[i], c.Args[i+1]
		if !isNamed(f.Info.TypeOf(a), "database/sql.NamedArg") { // the order of named arguments does not matter
			f.addFault(site.SQLArguments, c.CallExpr, a.Pos(), b.End(), f.text(b)+string(f.src[f.offset(a.End()):f.offset(b.Pos())])+f.text(a))
		}
	}
}

// visitArgument applies the one operator that best fits argument i, if any does.
func (f *file) visitArgument(c call, i int) {
	arg := c.Args[i]
	name, t := c.parameter(i)
	switch {
	case isString(t):
		f.visitStringArgument(c, i, name)
	case c.inPackage("context") && name == "key":
		f.addRetyping(site.WrongKey, arg, "struct{}{}")
	case c.variadicAnyIndex() >= 0 && i >= c.variadicAnyIndex():
		if i == c.variadicAnyIndex() && c.formatIndex() < 0 && c.inPackage("fmt", "log") {
			f.roles[arg] = roleMessage
		}
	case isDuration(t):
		if !c.inPackage("time") || c.receiver == nil && !c.hasName("Sleep") || c.hasName("Add", "Reset") {
			f.lengthenTimeout(t, arg)
		}
	case isBasic(t, types.IsBoolean):
		f.addRewrite(site.ChangedArgument, arg, f.negated(arg))
	case isBasic(t, types.IsInteger|types.IsFloat):
		if !slices.Contains([]string{"pid", "pgid", "fd", "port"}, name) { // the next number could belong to another process or file
			f.addRewrite(site.ChangedArgument, arg, f.asOperand(arg)+"+1")
		}
	case isNamed(t, "context.Context"), !canBeNil(t), c.Ellipsis.IsValid() && i == len(c.Args)-1, f.isGeneric(c):
		// These arguments are not replaced by nil.
	case isReaderOrWriter(t):
		f.addRetyping(site.NilStream, arg, "nil")
	default:
		f.addRetyping(site.NilArgument, arg, "nil")
	}
}

// isGeneric reports whether the callee has type parameters. They may be inferred from the arguments, which fails for nil.
func (f *file) isGeneric(c call) bool {
	callee, ok := typeutil.Callee(f.Info, c.CallExpr).(*types.Func)
	return ok && callee.Signature().TypeParams().Len() > 0
}

// These are the names that the standard library gives to parameters for paths and URLs.
var (
	pathNames = []string{"name", "path", "dir", "root", "filename", "filenames", "dirname", "oldpath", "newpath", "oldname", "newname", "patterns"}
	urlNames  = []string{"url", "rawurl", "urlstr", "target"}
)

// visitStringArgument handles argument i, which goes to a string parameter of the given name.
// It either adds a fault, or gives the argument a role and leaves it to [file.visitConstant].
func (f *file) visitStringArgument(c call, i int, parameter string) {
	arg := c.Args[i]
	text, constant := f.stringValue(arg)
	templates := c.inPackage("text/template", "html/template")
	f.roles[arg] = roleDone
	switch {
	case !isString(f.Info.TypeOf(arg)):
	case i == c.sqlIndex():
		f.roles[arg] = roleSQL
	case constant && sqltext.Resembles(text):
		f.roles[arg] = roleUnknown
	case i == 0 && c.takesKey():
		f.misspell(site.WrongKey, arg)
	case templates && parameter == "name":
		f.misspell(site.WrongTemplate, arg)
	case slices.Contains(pathNames, parameter) && (templates || c.inPackage("os", "io/fs", "io/ioutil", "embed") || c.inPackage("net/http") && strings.HasPrefix(c.name, "ServeFile") || c.inPackage("path/filepath") && c.hasName("Walk", "WalkDir")):
		f.addRewrite(site.InvalidPath, arg, f.text(arg)+`+"\x00"`) // no file can have this name, so the mutant cannot create one
	case slices.Contains(urlNames, strings.ToLower(parameter)) && (parameter != "target" || c.inPackage("net/http/httptest")):
		f.addRewrite(site.InvalidURL, arg, `"://"+`+f.text(arg)) // this URL names no host, so the mutant cannot reach one
	case c.inPackage("time") && parameter == "layout":
		f.addReplacement(site.InvalidDate, arg, ifElse(text == "2006-02-01", `"2006-01-02"`, `"2006-02-01"`))
	case i == c.formatIndex(), c.inPackage("errors", "log/slog") && i <= 1, c.inPackage("net/http") && c.hasName("Error"), c.name == "WriteString":
		f.roles[arg] = roleMessage
	case constant && (isProse(text) || isURL(text)):
		f.roles[arg] = roleUnknown
	default:
		f.addRewrite(site.ChangedArgument, arg, `"_"+`+f.text(arg))
	}
}

// takesKey reports whether the first argument names a header, a request's value or cookie, or an environment variable.
func (c call) takesKey() bool {
	return isNamed(c.receiver, "net/http.Header", "net/url.Values", "net/textproto.MIMEHeader") ||
		isNamed(c.receiver, "net/http.Request") && c.hasName("FormValue", "PostFormValue", "FormFile", "PathValue", "Cookie") ||
		c.inPackage("os") && c.hasName("Getenv", "LookupEnv", "Setenv", "Unsetenv")
}

// visitKeyValue adds the faults of a field in a struct literal: a callback becomes nil, and a timeout gets longer.
// The key of a composite literal is never mutated as a string constant.
func (f *file) visitKeyValue(key, value ast.Expr) {
	f.roles[key] = roleDone
	name, _ := key.(*ast.Ident)
	field, ok := f.Info.Uses[name].(*types.Var)
	if !ok || !field.IsField() || f.isNil(value) {
		return
	}
	if is[*types.Signature](field.Type().Underlying()) {
		f.addRetyping(site.NilCallback, value, "nil")
	} else {
		f.lengthenTimeout(field.Type(), value)
	}
}

// visitIndex adds a fault that misspells a constant string key in a map index.
func (f *file) visitIndex(e *ast.IndexExpr) {
	if _, constant := f.stringValue(e.Index); constant && is[*types.Map](f.Info.TypeOf(e.X).Underlying()) {
		f.roles[e.Index] = roleDone
		f.misspell(site.WrongKey, e.Index)
	}
}

// lengthenTimeout adds a fault that multiplies e by 100, if t is time.Duration.
func (f *file) lengthenTimeout(t types.Type, e ast.Expr) {
	if t != nil && isDuration(t) && !f.isZero(e) {
		f.addRewrite(site.TimeoutLengthened, e, "100*"+f.asOperand(e))
	}
}

// oversizeAllocation adds a fault that makes a call of make ask for a slice larger than any machine's memory.
func (f *file) oversizeAllocation(e *ast.CallExpr) {
	size := e.Args[len(e.Args)-1]
	if len(e.Args) > 1 && is[*types.Slice](f.Info.TypeOf(e).Underlying()) && types.Identical(types.Default(f.Info.TypeOf(size)), types.Typ[types.Int]) {
		fault := f.addRewrite(site.OversizedAllocation, size, f.text(size)+"+1<<50")
		fault.Retypes = true
	}
}
