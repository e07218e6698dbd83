package session

import (
	"go/parser"
	"go/token"
	"testing"
)

func TestSkipSwitchJump(t *testing.T) {
	const src = `package p
func f(n int) {
	switch {
	case n > 0:
		fallthrough
	case n > 1:
		f(1)
	}
	switch n {
	case 0:
	}
}`
	fset := token.NewFileSet()
	tree, err := parser.ParseFile(fset, "", src, 0)
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[int]int{3: 4, 4: 4, 5: 7, 7: 7, 9: 9} {
		if got := skipSwitchJump(fset.File(tree.Pos()), tree, line); got != want {
			t.Errorf("line %d leads to line %d, want %d", line, got, want)
		}
	}
}
