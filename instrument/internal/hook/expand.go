package hook

// This file turns a hook's action into the code that is inserted. The Go source in a hook is a part
// of rtsearch, and the tests parse all of it, so a syntax error there is a bug and causes a panic.

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"hash/fnv"
	"path"
	"slices"
	"strconv"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/internal/splice"
)

// importPrefix and a package's name make the name under which a hooked file imports that package of the agent.
// The prefix keeps the name apart from the library's own names, and from the imports that probes add.
const importPrefix = "_rtsearch_hook_"

// expand returns the code to insert for a hook in the function decl. head is the parsed form of h.Func.
// It reports false if the action uses a receiver, parameter or result that decl does not have or does not name.
func expand(h spec.Hook, head, decl *ast.FuncDecl) (code string, ok bool) {
	switch {
	case h.At.Kind == spec.KindResults || h.At.Kind == spec.KindAroundCall:
		code = h.Do.Code
	case h.Do.If == "":
		code = "{ " + h.Do.Code + " }; "
	default:
		code = "if " + h.Do.If + " { " + h.Do.Code + " }; "
	}
	names := realNames(head, decl)
	if s := finalReturn(decl); s != nil && h.At.Kind == spec.KindFinalReturn {
		nameReturnedVariables(names, head, s)
	}
	names[spec.Number] = strconv.Itoa(number(h.Package, funcName(head)) << agent.RoleBits)
	return rename(code, names)
}

// number returns the number by which the agent tells the hook in one function from the hooks in other functions.
// It is a hash, and not an index, so that it stays the same when other hooks come and go.
// Together with a role it fits into 31 bits, which one instruction can load.
func number(pkg, function string) int {
	h := fnv.New32a()
	h.Write([]byte(pkg + "." + function))
	return int(h.Sum32() >> (agent.RoleBits + 1))
}

// parseHead parses the [spec.Hook.Func] of a hook. The parser takes the
// names of the parameters and results for their types, since they stand alone.
func parseHead(head string) *ast.FuncDecl {
	return mustParse("package p; func " + head).Decls[0].(*ast.FuncDecl)
}

func mustParse(src string) *ast.File {
	file, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	if err != nil {
		panic(fmt.Sprintf("a hook is not valid Go: %v: %s", err, src))
	}
	return file
}

// realNames maps the names that head gives to the receiver, the parameters and the results
// to their names in decl. A name maps to "" if decl has nothing there that code could refer to.
func realNames(head, decl *ast.FuncDecl) map[string]string {
	names := make(map[string]string)
	pair := func(given, declared []string) {
		for i, name := range given {
			names[name] = ""
			if i < len(declared) && declared[i] != "_" {
				names[name] = declared[i]
			}
		}
	}
	pair(declaredNames(head.Recv), declaredNames(decl.Recv))
	pair(bareNames(head.Type.Params), declaredNames(decl.Type.Params))
	pair(bareNames(head.Type.Results), declaredNames(decl.Type.Results))
	delete(names, "_")
	return names
}

// nameReturnedVariables maps the names that head gives to the results to the variables that s returns.
func nameReturnedVariables(names map[string]string, head *ast.FuncDecl, s *ast.ReturnStmt) {
	given := bareNames(head.Type.Results)
	for i, result := range s.Results[:min(len(given), len(s.Results))] {
		if variable, ok := result.(*ast.Ident); ok && given[i] != "_" {
			names[given[i]] = variable.Name
		}
	}
}

// declaredNames returns the names in a list such as (a, b int, c string). The list may be nil.
func declaredNames(list *ast.FieldList) (names []string) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names
}

// bareNames returns the names in a list such as (a, b, c) from [parseHead]. The list may be nil.
func bareNames(list *ast.FieldList) (names []string) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		names = append(names, types.ExprString(field.Type))
	}
	return names
}

// rename replaces the identifiers in code that are keys of names, and gives the agent's packages their
// [importPrefix]. It leaves the names of fields and methods alone. It reports false if a replacement is "".
func rename(code string, names map[string]string) (_ string, ok bool) {
	const opening = "package p; func _() { "
	file := mustParse(opening + code + " }")
	var edits splice.List
	ok = true
	ast.PreorderStack(file.Decls[0].(*ast.FuncDecl).Body, nil, func(n ast.Node, stack []ast.Node) bool {
		id, isIdent := n.(*ast.Ident)
		if !isIdent || isMemberName(id, stack[len(stack)-1]) {
			return true
		}
		start := int(id.Pos()-file.FileStart) - len(opening)
		_, isQualifier := stack[len(stack)-1].(*ast.SelectorExpr)
		if replacement, found := names[id.Name]; found {
			ok = ok && replacement != ""
			edits.Replace(start, start+len(id.Name), replacement)
		} else if isQualifier && isAgentPackage(id.Name) {
			edits.Insert(start, importPrefix)
		}
		return true
	})
	return string(edits.Apply([]byte(code))), ok
}

// isMemberName reports whether an identifier names a field or a method, as f does in x.f and in T{f: 1}.
func isMemberName(id *ast.Ident, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.SelectorExpr:
		return parent.Sel == id
	case *ast.KeyValueExpr:
		return parent.Key == id
	}
	return false
}

func isAgentPackage(name string) bool {
	return slices.ContainsFunc(agentPackages, func(p agentPackage) bool { return path.Base(p.importPath) == name })
}
