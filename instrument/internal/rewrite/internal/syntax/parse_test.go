package syntax

import (
	"go/ast"
	"go/token"
	"go/types"
	"testing"
)

func TestCodeThatAsksForANewerGoIsChecked(t *testing.T) {
	fset := token.NewFileSet()
	tree, err := ParseFile(fset, "p.go", []byte("//go:build go1.99\n\npackage p\n\nfunc f() {\n\tfor range 3 {\n\t}\n}\n"))
	if err != nil {
		t.Fatal(err)
	}
	checker := types.Config{GoVersion: KnownVersion("go1.99")}
	if _, err := checker.Check("p", fset, []*ast.File{tree}, nil); err != nil {
		t.Error(err)
	}
	if got := KnownVersion("go1.21"); got != "go1.21" {
		t.Errorf("go1.21 has become %s", got)
	}
}
