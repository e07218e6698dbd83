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
	last := parameters.Len() - 1
	p := parameters.At(min(i, last))
	isElement := c.signature.Variadic() && i >= last && !c.Ellipsis.IsValid()
	if list, ok := p.Type().Underlying().(*types.Slice); ok && isElement {
		return p.Name(), list.Elem()
	}
	return p.Name(), p.Type()
}

// variadicAnyIndex returns the index of the callee's ...any parameter, or -1 if it has none.
func (c call) variadicAnyIndex() int {
	if !c.signature.Variadic() {
		return -1
	}
	last := c.signature.Params().Len() - 1
	list, ok := c.signature.Params().At(last).Type().Underlying().(*types.Slice)
	if !ok || !isEmptyInterface(list.Elem()) {
		return -1
	}
	return last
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
	parameters, results := c.signature.Params(), c.signature.Results()

	// As in Query(query string, args ...any) (*Rows, error).
	if i := c.formatIndex(); i >= 0 && (anyType(results, isDatabaseType) || isDatabaseType(c.receiver)) {
		return i
	}
	// As in Prepare(query string) (*Stmt, error).
	last := parameters.Len() - 1
	if last >= 0 && isString(parameters.At(last).Type()) && anyType(results, isPreparedStatement) {
		return last
	}
	return -1
}

// isPreparedStatement reports whether t is a database library's type for a prepared statement.
func isPreparedStatement(t types.Type) bool {
	if !isDatabaseType(t) {
		return false
	}
	name := qualifiedName(t)
	return strings.HasSuffix(name, "Stmt") || strings.HasSuffix(name, ".StatementDescription")
}

// constructsTime reports whether the callee is a function of package time that returns just a Time, such as Now.
func (c call) constructsTime() bool {
	if !c.inPackage("time") || c.receiver != nil {
		return false
	}
	results := c.signature.Results()
	return results.Len() == 1 && isNamed(results.At(0).Type(), "time.Time")
}

// isSystemCall reports whether the callee belongs to a package of raw system calls.
func (c call) isSystemCall() bool {
	return c.inPackage("syscall") || strings.HasPrefix(c.pkg, "golang.org/x/sys/")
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
	if c.constructsTime() && !f.isStatement(e) {
		f.addRewrite(site.InvalidDate, e, f.text(e)+".AddDate(-100, 0, 0)")
	}
	if len(e.Args) == 0 || is[*types.Tuple](f.Info.TypeOf(e.Args[0])) {
		return // there is no single argument to change, as in f() or in f(g()) where g has several results
	}
	if c.isSystemCall() {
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

// isStatement reports whether e is a whole statement, possibly after go or defer, so that its results are unused.
func (f *file) isStatement(e ast.Expr) bool {
	parent := f.parents[e]
	return is[*ast.ExprStmt](parent) || is[*ast.DeferStmt](parent) || is[*ast.GoStmt](parent)
}

// swapSQLArguments adds faults that swap neighbouring arguments of an SQL command, or neighbouring targets of a
// Scan. For example, db.Exec(query, a, b) becomes db.Exec(query, b, a).
func (f *file) swapSQLArguments(c call) {
	first := c.variadicAnyIndex()
	if first < 0 || c.Ellipsis.IsValid() || len(c.Args) < first+2 {
		return
	}
	if !f.takesSQLArguments(c, first) {
		return
	}
	for i := first; i+1 < len(c.Args); i++ {
		left, right := c.Args[i], c.Args[i+1]
		if isNamed(f.Info.TypeOf(left), "database/sql.NamedArg") {
			continue // the order of named arguments does not matter
		}
		separator := string(f.src[f.offset(left.End()):f.offset(right.Pos())])
		f.addFault(site.SQLArguments, c.CallExpr, left.Pos(), right.End(), f.text(right)+separator+f.text(left))
	}
}

// takesSQLArguments reports whether the variadic arguments of a call, which start at index first, go to a database.
func (f *file) takesSQLArguments(c call, first int) bool {
	if c.sqlIndex() >= 0 || isDatabaseType(c.receiver) {
		return true
	}
	if first == 0 || c.inPackage("fmt") {
		return false
	}
	// The callee may be the user's own wrapper, or a query builder.
	text, _ := f.stringValue(c.Args[first-1])
	return sqltext.Resembles(text)
}

// visitArgument applies the one operator that best fits argument i, if any does.
func (f *file) visitArgument(c call, i int) {
	arg := c.Args[i]
	name, t := c.parameter(i)
	firstAny := c.variadicAnyIndex()
	switch {
	case isString(t):
		f.visitStringArgument(c, i, name)
	case c.inPackage("context") && name == "key":
		f.addRetyping(site.WrongKey, arg, "struct{}{}")
	case firstAny >= 0 && i >= firstAny:
		// The first argument of Println is a message. The arguments after the format of Printf are not.
		if i == firstAny && c.formatIndex() < 0 && c.inPackage("fmt", "log") {
			f.roles[arg] = roleMessage
		}
	case isDuration(t):
		if c.takesTimeout() {
			f.lengthenTimeout(t, arg)
		}
	case isBasic(t, types.IsBoolean):
		f.addRewrite(site.ChangedArgument, arg, f.negated(arg))
	case isBasic(t, types.IsInteger|types.IsFloat):
		if !slices.Contains(resourceNames, name) { // the next number could belong to another process or file
			f.addRewrite(site.ChangedArgument, arg, f.asOperand(arg)+"+1")
		}
	case f.canPassNil(c, i, t):
		if isReaderOrWriter(t) {
			f.addRetyping(site.NilStream, arg, "nil")
		} else {
			f.addRetyping(site.NilArgument, arg, "nil")
		}
	}
}

// takesTimeout reports whether a Duration that is passed to the callee counts as a timeout. In package time, the
// arguments of After, Time.Add and Timer.Reset do, but the arguments of Sleep and Time.Truncate do not.
func (c call) takesTimeout() bool {
	if !c.inPackage("time") || c.hasName("Add", "Reset") {
		return true
	}
	return c.receiver == nil && !c.hasName("Sleep")
}

// canPassNil reports whether a fault may put nil in the place of argument i, whose parameter has type t.
func (f *file) canPassNil(c call, i int, t types.Type) bool {
	if !canBeNil(t) || isNamed(t, "context.Context") {
		return false
	}
	isSpread := c.Ellipsis.IsValid() && i == len(c.Args)-1 // as in f(list...)
	return !isSpread && !f.isGeneric(c)
}

// isGeneric reports whether the callee has type parameters. They cannot be inferred from a nil argument.
func (f *file) isGeneric(c call) bool {
	callee, ok := typeutil.Callee(f.Info, c.CallExpr).(*types.Func)
	return ok && callee.Signature().TypeParams().Len() > 0
}

// These are the names that the standard library gives to parameters for paths, for URLs, and for the numbers of
// the operating system's resources.
var (
	pathNames = []string{
		"name", "path", "dir", "root", "filename", "filenames", "dirname",
		"oldpath", "newpath", "oldname", "newname", "patterns",
	}
	urlNames      = []string{"url", "rawurl", "urlstr", "target"}
	resourceNames = []string{"pid", "pgid", "fd", "port"}
)

// visitStringArgument handles argument i, which goes to a string parameter of the given name.
// It either adds a fault, or gives the argument a role and leaves it to [file.visitConstant].
func (f *file) visitStringArgument(c call, i int, parameter string) {
	arg := c.Args[i]
	f.roles[arg] = roleDone
	if !isString(f.Info.TypeOf(arg)) {
		return
	}
	text, constant := f.stringValue(arg)
	switch {
	case i == c.sqlIndex():
		f.roles[arg] = roleSQL
	case constant && sqltext.Resembles(text):
		f.roles[arg] = roleUnknown
	case i == 0 && c.takesKey():
		f.misspell(site.WrongKey, arg)
	case c.inTemplatePackage() && parameter == "name":
		f.misspell(site.WrongTemplate, arg)
	case c.takesPath(parameter):
		// No file can have this name, so the mutant cannot create a file.
		f.addRewrite(site.InvalidPath, arg, f.text(arg)+`+"\x00"`)
	case c.takesURL(parameter):
		// This URL names no host, so the mutant cannot reach a host.
		f.addRewrite(site.InvalidURL, arg, `"://"+`+f.text(arg))
	case c.inPackage("time") && parameter == "layout":
		f.addReplacement(site.InvalidDate, arg, ifElse(text == "2006-02-01", `"2006-01-02"`, `"2006-02-01"`))
	case c.takesMessage(i):
		f.roles[arg] = roleMessage
	case constant && (isProse(text) || isURL(text)):
		f.roles[arg] = roleUnknown
	default:
		f.addRewrite(site.ChangedArgument, arg, `"_"+`+f.text(arg))
	}
}

func (c call) inTemplatePackage() bool { return c.inPackage("text/template", "html/template") }

// takesPath reports whether the callee's string parameter of the given name is the path of a file or a folder.
func (c call) takesPath(parameter string) bool {
	if !slices.Contains(pathNames, parameter) {
		return false
	}
	switch c.pkg {
	case "os", "io/fs", "io/ioutil", "embed":
		return true
	case "net/http":
		return strings.HasPrefix(c.name, "ServeFile")
	case "path/filepath":
		return c.hasName("Walk", "WalkDir")
	}
	return c.inTemplatePackage()
}

// takesURL reports whether the callee's string parameter of the given name is a URL.
func (c call) takesURL(parameter string) bool {
	if parameter == "target" {
		return c.inPackage("net/http/httptest") // elsewhere the word has other meanings
	}
	return slices.Contains(urlNames, strings.ToLower(parameter))
}

// takesMessage reports whether string argument i is a text that is printed, logged, or made into an error.
func (c call) takesMessage(i int) bool {
	switch {
	case i == c.formatIndex(), c.name == "WriteString":
		return true
	case c.inPackage("errors", "log/slog"):
		return i <= 1 // a context may come first, as in slog.InfoContext
	}
	return c.inPackage("net/http") && c.hasName("Error")
}

// takesKey reports whether the first argument names a header, a request's value or cookie, or an environment
// variable.
func (c call) takesKey() bool {
	switch qualifiedName(c.receiver) {
	case "net/http.Header", "net/url.Values", "net/textproto.MIMEHeader":
		return true
	case "net/http.Request":
		return c.hasName("FormValue", "PostFormValue", "FormFile", "PathValue", "Cookie")
	}
	return c.inPackage("os") && c.hasName("Getenv", "LookupEnv", "Setenv", "Unsetenv")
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
	if len(e.Args) < 2 || !is[*types.Slice](f.Info.TypeOf(e).Underlying()) {
		return
	}
	size := e.Args[len(e.Args)-1]
	if f.hasDefaultType(size, types.Int) {
		fault := f.addRewrite(site.OversizedAllocation, size, f.text(size)+"+1<<50")
		fault.Retypes = true
	}
}
