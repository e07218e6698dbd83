package hook

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/internal/splice"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// Apply inserts a package's hooks into its sources, which are given by path and may already have probes.
// It replaces the sources that change, and returns their paths and the hooks that do not fit.
// It leaves out the hooks of each function that has a rejected line, at which the compiler has reported an error before.
func (b Build) Apply(pkg string, sources map[string][]byte, rejected ...site.Position) (changed []string, misfits []Misfit) {
	p := b.plan(libraries, pkg)
	var files []*file
	for _, path := range slices.Sorted(maps.Keys(sources)) {
		files = append(files, &file{path: path, src: sources[path], rejected: rejected})
	}
	for _, h := range p.hooks {
		name, reason := addHook(files, h.Hook)
		if reason != fits {
			misfits = addMisfit(misfits, Misfit{
				Package: h.Package, Name: name, Set: h.set, Reason: reason,
				goVersion: b.GoVersion, library: p.library,
			})
		}
	}
	for _, f := range files {
		if len(f.edits) > 0 {
			sources[f.path] = f.render()
			changed = append(changed, f.path)
		}
	}
	return changed, misfits
}

// fits is the [Reason] of a hook that has been added.
const fits Reason = 0

// addHook adds a hook to the file that declares its function or struct, and returns the name of that declaration.
func addHook(files []*file, h spec.Hook) (name string, _ Reason) {
	if h.Struct != "" {
		for _, f := range files {
			if fields := f.findStruct(h.Struct); fields != nil {
				f.insert(fields.Closing, h.Field+";")
				return h.Struct, fits
			}
		}
		return h.Struct, NoDeclaration
	}
	head := parseHead(h.Func)
	for _, f := range files {
		if decl := f.findFunc(head); decl != nil {
			return funcName(head), f.addToFunc(h, head, decl)
		}
	}
	return funcName(head), NoDeclaration
}

// A file is a source file of a package that is getting hooks.
type file struct {
	path   string
	src    []byte
	syntax *ast.File // nil until it is needed

	hiddenBodies []int           // see [parseKnown]
	rejected     []site.Position // see [Build.Apply]

	edits    splice.List
	inserted string // the text of all edits

	bareReturns map[*ast.ReturnStmt]string // what is still to be inserted after each; see [file.wrapBareReturn]
}

// declarationsIf returns the file's declarations if its source contains text. That test spares most files the parser.
func (f *file) declarationsIf(text string) []ast.Decl {
	if !bytes.Contains(f.src, []byte(text)) {
		return nil
	}
	if f.syntax == nil {
		f.syntax, f.hiddenBodies = parseKnown(token.NewFileSet(), f.path, f.src)
	}
	return f.syntax.Decls
}

// isRejected reports whether the compiler has reported an error within a declaration.
func (f *file) isRejected(decl *ast.FuncDecl) bool {
	lineOf := func(pos token.Pos) int { return 1 + bytes.Count(f.src[:f.offset(pos)], []byte("\n")) }
	return slices.ContainsFunc(f.rejected, func(at site.Position) bool {
		return at.File == f.path && lineOf(decl.Pos()) <= at.Line && at.Line <= lineOf(decl.End())
	})
}

// findFunc returns the declaration of the function that has the same name and type of receiver as head, or nil.
func (f *file) findFunc(head *ast.FuncDecl) *ast.FuncDecl {
	name := funcName(head)
	for _, decl := range f.declarationsIf(" " + head.Name.Name + "(") {
		if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && funcName(decl) == name {
			return decl
		}
	}
	return nil
}

// findStruct returns the fields of the struct type with the given name, or nil.
func (f *file) findStruct(name string) *ast.FieldList {
	for _, decl := range f.declarationsIf("type " + name + " struct") {
		decl, ok := decl.(*ast.GenDecl)
		if !ok || decl.Tok != token.TYPE || len(decl.Specs) != 1 {
			continue
		}
		typeSpec := decl.Specs[0].(*ast.TypeSpec)
		if structType, ok := typeSpec.Type.(*ast.StructType); ok && typeSpec.Name.Name == name {
			return structType.Fields
		}
	}
	return nil
}

// funcName returns the name that a function has in a traceback, without its package: "F", "T.M" or "(*T).M".
func funcName(decl *ast.FuncDecl) string {
	if decl.Recv == nil {
		return decl.Name.Name
	}
	receiver := types.ExprString(decl.Recv.List[0].Type)
	if strings.HasPrefix(receiver, "*") {
		receiver = "(" + receiver + ")"
	}
	return receiver + "." + decl.Name.Name
}

// addToFunc inserts a hook into the function decl. head is the parsed form of h.Func.
func (f *file) addToFunc(h spec.Hook, head, decl *ast.FuncDecl) Reason {
	if h.At.Kind != spec.KindStart && slices.Contains(f.hiddenBodies, f.offset(decl.Body.Lbrace)) {
		return UnknownSyntax
	}
	if f.isRejected(decl) {
		return Rejected
	}
	code, ok := expand(h, head, decl)
	if !ok {
		return ParametersChanged
	}
	before := len(f.edits)
	switch h.At.Kind {
	case spec.KindStart:
		f.insert(decl.Body.Lbrace+1, code)
	case spec.KindEnd:
		f.insert(decl.Body.Rbrace, code)
	case spec.KindFinalReturn:
		if s := finalReturn(decl); s != nil {
			f.insert(s.Pos(), code)
		}
	case spec.KindBeforeEach:
		for n := range ast.Preorder(decl.Body) {
			if _, ok := n.(ast.Stmt); ok && bytes.HasPrefix(f.src[f.offset(n.Pos()):], []byte(h.At.Text)) {
				f.insert(n.Pos(), code)
			}
		}
	case spec.KindBeforeCall:
		if i := slices.IndexFunc(decl.Body.List, func(s ast.Stmt) bool { return containsCall(s, h.At.Text) }); i >= 0 {
			f.insert(decl.Body.List[i].Pos(), code)
		}
	case spec.KindResults:
		f.wrapResults(decl, code)
	case spec.KindAroundCall:
		for n := range ast.Preorder(decl.Body) {
			if isCallOf(n, h.At.Text) {
				f.insert(n.Pos(), code+"(")
				f.insert(n.End(), ")")
			}
		}
	}
	if len(f.edits) == before {
		return PlaceGone
	}
	return fits
}

// finalReturn returns the last statement of a function if that is a return statement, or else nil.
func finalReturn(decl *ast.FuncDecl) *ast.ReturnStmt {
	if decl.Body == nil || len(decl.Body.List) == 0 {
		return nil
	}
	s, _ := decl.Body.List[len(decl.Body.List)-1].(*ast.ReturnStmt)
	return s
}

// containsCall reports whether a statement calls the function that is spelled in the given way.
func containsCall(s ast.Stmt, function string) bool {
	for n := range ast.Preorder(s) {
		if isCallOf(n, function) {
			return true
		}
	}
	return false
}

func isCallOf(n ast.Node, function string) bool {
	call, ok := n.(*ast.CallExpr)
	return ok && types.ExprString(call.Fun) == function
}

// wrapResults passes the results of each of decl's return statements through a function:
//
//	return 0, io.EOF     return function(0, io.EOF)
//	return               return function(n, err)
func (f *file) wrapResults(decl *ast.FuncDecl, function string) {
	ast.Inspect(decl.Body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false // its return statements do not leave decl
		case *ast.ReturnStmt:
			if len(n.Results) == 0 {
				f.wrapBareReturn(n, function, declaredNames(decl.Type.Results))
			} else {
				f.insert(n.Results[0].Pos(), " "+function+"(")
				f.insert(n.End(), ")")
			}
		}
		return true
	})
}

// wrapBareReturn passes the named results of a return statement through a function. Several hooks may do so,
// and then the calls must nest. So the closing parentheses and the results wait for [file.render].
func (f *file) wrapBareReturn(s *ast.ReturnStmt, function string, results []string) {
	f.insert(s.End(), " "+function+"(")
	if f.bareReturns == nil {
		f.bareReturns = make(map[*ast.ReturnStmt]string)
	}
	f.bareReturns[s] = cmp.Or(f.bareReturns[s], strings.Join(results, ", ")) + ")"
}

func (f *file) offset(pos token.Pos) int { return int(pos - f.syntax.FileStart) }

func (f *file) insert(pos token.Pos, text string) {
	f.edits.Insert(f.offset(pos), text)
	f.inserted += text
}

// render returns the file's source with its hooks, and with imports of the agent's packages that the hooks use.
func (f *file) render() []byte {
	for s, rest := range f.bareReturns {
		f.insert(s.End(), rest)
	}
	for _, p := range agentPackages {
		name := importPrefix + path.Base(p.importPath)
		if strings.Contains(f.inserted, name+".") {
			f.insert(f.syntax.Name.End(), "; import "+name+" "+strconv.Quote(p.importPath))
		}
	}
	// The compiler gets a copy of the file, so a directive gives it the original's name.
	// A file with probes has such a directive already, which comes later and so overrides this one.
	header := []byte("//line " + f.path + ":1:1\n")
	return append(header, f.edits.Apply(f.src)...)
}
