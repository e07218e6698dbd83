package toolexec

import (
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

func TestEditsMoveNoOtherCode(t *testing.T) {
	for _, prefix := range []string{"", source.ByteOrderMark} {
		src := prefix + "package p\n\nvar a = 1; var b = 2\nvar c = 3\n"
		one := strings.Index(src, "1")
		edited, err := editKeepingPositions("p.go", []byte(src), []site.Edit{{Start: one, End: one + 1, Text: "1 +\n1000"}})
		if err != nil {
			t.Fatal(err)
		}
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "copy.go", edited, 0)
		if err != nil || !strings.Contains(string(edited), "1 +\n1000") {
			t.Fatalf("the error is %v, and the edited file is\n%s", err, edited)
		}
		for i, want := range []string{"p.go:3:1", "p.go:3:12", "p.go:4:1"} {
			if got := fset.Position(file.Decls[i].Pos()).String(); got != want {
				t.Errorf("declaration %d is at %s, want %s, in\n%s", i, got, want, edited)
			}
		}
	}
}

func TestEditOutsideItsFileIsRefused(t *testing.T) {
	for _, e := range []site.Edit{{Start: -1, End: 2}, {Start: 3, End: 2}, {Start: 3, End: 100}} {
		if _, err := editKeepingPositions("p.go", []byte("package p\n"), []site.Edit{e}); err == nil {
			t.Errorf("%+v has been applied", e)
		}
	}
}
