package hook

import (
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
)

func TestUnknownSyntaxCostsOnlyTheHooksThatDependOnIt(t *testing.T) {
	const (
		known   = "func f() int {\n\treturn 1\n}\n"
		unknown = "func f() int {\n\tif p := g({a: 1}); p?.a > 0 {\n\t\treturn 2\n\t}\n\treturn 1\n}\n"
		others  = "func (r *Rand) N[T any](n T) T { return n }\n\nvar v T = {1, 2}\n\nfunc g() T {\n\treturn {a: {}}\n}\n\n// }\n"
	)
	for _, test := range []struct {
		src  string
		at   spec.Place
		want Reason
	}{
		{strings.Repeat(others, 20) + known + others, spec.Results, fits},
		{unknown, spec.Place{}, fits},
		{unknown + others, spec.Results, UnknownSyntax},
		{"func f() int ? { return 1 }\n", spec.Place{}, NoDeclaration},
	} {
		f := &file{path: "p.go", src: []byte("package p\n\n" + test.src)}
		if _, got := addHook([]*file{f}, spec.Hook{Func: "f()", At: test.at, Do: spec.Action{Code: "h"}}); got != test.want {
			t.Errorf("got %v, want %v for:\n%s", got, test.want, test.src)
		}
	}
}
