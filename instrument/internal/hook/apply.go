package hook

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/splice"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// importPrefix starts the name under which a hooked file imports a package of the agent. The package's name follows.
const importPrefix = "_rtsearch_hook_"

// A Misfit is a hook that could not be added, because its function is not as expected.
type Misfit struct {
	Set     site.HookSet // the hook's group
	Warning string
}

// Apply adds its hooks to a package, whose sources, by path, may have probes already.
// It replaces the sources that change, and returns their paths and the hooks that do not fit.
func (b Build) Apply(pkg string, sources map[string][]byte) (changed []string, misfits []Misfit) {
	problems := make(map[int]error)
	for i, h := range Table {
		if h.Package == pkg && b.has(h) {
			problems[i] = errors.New("there is no such function")
		}
	}
	for path, src := range sources {
		f := &file{path: path, src: src}
		for _, i := range slices.Sorted(maps.Keys(problems)) { // hooks at one place run in the order of the table
			if h := Table[i]; h.place != lastField {
				if decl := f.find(h.Func); decl != nil {
					problems[i] = f.add(i, decl)
				}
			} else if fields := f.findStruct(h.Func); fields != nil {
				f.insert(fields.Closing, h.code)
				problems[i] = nil
			}
		}
		if len(f.edits) > 0 {
			sources[path], changed = f.render(), append(changed, path)
		}
	}
	for _, i := range slices.Sorted(maps.Keys(problems)) {
		if problems[i] != nil {
			warning := fmt.Sprintf("the hook on %s.%s does not fit %s, so what passes there is not seen: %v", pkg, Table[i].Func, b.GoVersion, problems[i])
			misfits = append(misfits, Misfit{Table[i].set, warning})
		}
	}
	return changed, misfits
}

type file struct {
	path   string
	src    []byte
	syntax *ast.File // nil until it is needed
	edits  splice.List

	inserted string // all the text of edits
}

// declarations spares a file the parser unless it holds some text.
func (f *file) declarations(text string) []ast.Decl {
	if !bytes.Contains(f.src, []byte(text)) {
		return nil
	} else if f.syntax == nil {
		f.syntax, _ = parser.ParseFile(token.NewFileSet(), f.path, f.src, parser.SkipObjectResolution) // the compiler will object
	}
	return f.syntax.Decls
}

// find returns the declaration of a function, or nil.
func (f *file) find(name string) *ast.FuncDecl {
	for _, decl := range f.declarations(" " + name[strings.LastIndex(name, ".")+1:] + "(") {
		if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && nameOf(decl) == name {
			return decl
		}
	}
	return nil
}

// findStruct returns the fields of a type, or nil.
func (f *file) findStruct(name string) *ast.FieldList {
	for _, decl := range f.declarations("type " + name + " struct") {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.TYPE && len(decl.Specs) == 1 {
			if spec := decl.Specs[0].(*ast.TypeSpec); spec.Name.Name == name {
				return spec.Type.(*ast.StructType).Fields
			}
		}
	}
	return nil
}

func nameOf(decl *ast.FuncDecl) string {
	if decl.Recv == nil {
		return decl.Name.Name
	}
	receiver := types.ExprString(decl.Recv.List[0].Type)
	if strings.HasPrefix(receiver, "*") {
		receiver = "(" + receiver + ")"
	}
	return receiver + "." + decl.Name.Name
}

// add adds Table[i] to a function.
func (f *file) add(i int, decl *ast.FuncDecl) error {
	h := Table[i]
	if h.place != aroundResults {
		h.code = "if " + cmp.Or(h.when, "$agent.Searching()") + " { " + h.code + " }; "
	}
	code, err := expand(h.code, agent.Hook(i)<<agent.RoleBits|h.role, decl)
	if err != nil {
		return err
	}
	edits := len(f.edits)
	switch h.place {
	case atStart:
		f.insert(decl.Body.Lbrace+1, code)
	case atEnd:
		f.insert(decl.Body.Rbrace, code)
	case beforeEach:
		for n := range ast.Preorder(decl.Body) {
			if _, ok := n.(ast.Stmt); ok && bytes.HasPrefix(f.src[n.Pos()-f.syntax.FileStart:], []byte(h.call)) {
				f.insert(n.Pos(), code)
			}
		}
	case beforeCall:
		if at := slices.IndexFunc(decl.Body.List, func(s ast.Stmt) bool { return calls(s, h.call) }); at >= 0 {
			f.insert(decl.Body.List[at].Pos(), code)
		}
	case aroundResults:
		f.wrapResults(decl, code)
	}
	if len(f.edits) == edits {
		return errors.New("its place in the function is gone")
	}
	return nil
}

func (f *file) insert(at token.Pos, text string) {
	f.edits.Insert(int(at-f.syntax.FileStart), text)
	f.inserted += text
}

var placeholder = regexp.MustCompile(`\$(\d|hook|result|agent|cover|mutant|fault|sandbox)`)

func expand(code string, id agent.Hook, decl *ast.FuncDecl) (_ string, err error) {
	operands := append([]string{"_"}, names(decl.Type.Params)...)
	copy(operands, names(decl.Recv))
	return placeholder.ReplaceAllStringFunc(code, func(name string) string {
		switch n, notNumber := strconv.Atoi(name[1:]); {
		case name == "$hook":
			return fmt.Sprintf("%sagent.Hook(%d)", importPrefix, id)
		case name != "$result" && notNumber != nil:
			return importPrefix + name[1:]
		case name == "$result" && len(names(decl.Type.Results)) > 0:
			return names(decl.Type.Results)[0]
		case name != "$result" && n < len(operands) && operands[n] != "_":
			return operands[n]
		}
		err = errors.New("its parameters have changed")
		return name
	}), err
}

func names(fields *ast.FieldList) (list []string) {
	for _, field := range cmp.Or(fields, new(ast.FieldList)).List {
		for _, name := range field.Names {
			list = append(list, name.Name)
		}
	}
	return list
}

func calls(s ast.Stmt, function string) bool {
	for n := range ast.Preorder(s) {
		if call, ok := n.(*ast.CallExpr); ok && types.ExprString(call.Fun) == function {
			return true
		}
	}
	return false
}

// wrapResults passes all that a function returns through a call.
func (f *file) wrapResults(decl *ast.FuncDecl, function string) {
	ast.Inspect(decl.Body, func(n ast.Node) bool {
		if r, ok := n.(*ast.ReturnStmt); ok && len(r.Results) == 0 {
			f.insert(r.End(), " "+function+"("+strings.Join(names(decl.Type.Results), ", ")+")")
		} else if ok {
			f.insert(r.Results[0].Pos(), " "+function+"(")
			f.insert(r.End(), ")")
		}
		_, literal := n.(*ast.FuncLit)
		return !literal
	})
}

func (f *file) render() []byte {
	for _, p := range agentPackages {
		name := importPrefix + path.Base(p.importPath)
		if strings.Contains(f.inserted, name+".") {
			f.insert(f.syntax.Name.End(), "; import "+name+" "+strconv.Quote(p.importPath))
		}
	}
	header := []byte("//line " + f.path + ":1:1\n") // a probed file has one too, which wins
	return append(header, f.edits.Apply(f.src)...)
}
