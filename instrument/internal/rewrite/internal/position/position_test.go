package position_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/position"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// describeCall parses src as the compiler's file at path, and describes the first call of the function f in it.
func describeCall(t *testing.T, m *position.Mapper, path, src string) site.Site {
	fset := token.NewFileSet()
	tree, err := parser.ParseFile(fset, path, src, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	file := m.NewFile(fset.File(tree.FileStart), tree, []byte(src))
	for n := range ast.Preorder(tree) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}
		if name, ok := call.Fun.(*ast.Ident); ok && name.Name == "f" {
			return file.Describe(call)
		}
	}
	t.Fatal("the source has no call of f")
	return site.Site{}
}

func writeFile(t *testing.T, src string) string {
	path := filepath.Join(t.TempDir(), "user.go")
	if err := os.WriteFile(path, []byte(src), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestANodeOfAGeneratedFileIsFoundInTheUsersFile(t *testing.T) {
	for _, test := range []struct {
		name, user     string
		generatedName  string
		generated      string // USER stands for the path of the user's file
		line, column   int
		wantExpression string
	}{
		{
			name:          "cgo has replaced a name",
			user:          "package p\nfunc g() { f(C.x) }\n",
			generatedName: "user.cgo1.go",
			generated:     "// Generated.\n\n//line USER:1:1\npackage p\nfunc g() { f(*_Cvar_x/*line :2:17*/) }\n",
			line:          2, column: 12, wantExpression: "f(C.x)",
		},
		{
			name:          "cmd/cover has inserted counters",
			user:          "package p\nfunc g() { f(func() { g() }) }\n",
			generatedName: "user.cover.go",
			generated:     "//line USER:1:1\npackage p\nfunc g() {goCover_0[3] = 1;  f(func() {goCover_1[3] = 1;  g() }) }\n",
			line:          2, column: 12, wantExpression: "f(func() { g() })",
		},
		{
			name:          "the user has a line directive",
			user:          "package p\n//line gram.y:70\nfunc g() { f() }\n",
			generatedName: "user.cgo1.go",
			generated:     "// Generated.\n\n//line USER:1:1\npackage p\n//line gram.y:70\nfunc g() { f() }\n",
			line:          3, column: 12, wantExpression: "f()",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			user := writeFile(t, test.user)
			m := &position.Mapper{Table: new(site.Package), WorkDir: t.TempDir()}
			generated := strings.ReplaceAll(test.generated, "USER", user)
			got := describeCall(t, m, filepath.Join(m.WorkDir, test.generatedName), generated)
			if got.File != user || got.Line != test.line || got.Column != test.column || got.Expr != test.wantExpression {
				t.Errorf("got %+v, want %s at %d:%d of %s", got, test.wantExpression, test.line, test.column, user)
			}
		})
	}
}

func TestAnOverlaysSiteIsInTheSubstitute(t *testing.T) {
	const src = "package p\nvar _ = f()\n"
	substitute := writeFile(t, src)
	m := &position.Mapper{Table: new(site.Package), Overlay: map[string]string{"/app/main.go": substitute}}
	if got := describeCall(t, m, "/app/main.go", src); got.File != substitute || got.Line != 2 {
		t.Errorf("got %+v, want line 2 of %s", got, substitute)
	}
	if files := m.Table.Files; len(files) != 1 || files[0].Replaces != "/app/main.go" {
		t.Errorf("the table lists %+v", files)
	}
	if moved := m.Table.Relocations; len(moved) != 1 || moved[0].FrameFile != "/app/main.go" {
		t.Errorf("the table has the relocations %+v", moved)
	}
}

func TestAByteOrderMarkTakesNoColumn(t *testing.T) {
	const src = "\uFEFFpackage p; var _ = f()\n"
	if got := describeCall(t, &position.Mapper{Table: new(site.Package)}, writeFile(t, src), src); got.Column != 20 {
		t.Errorf("got column %d, want 20", got.Column)
	}
}
