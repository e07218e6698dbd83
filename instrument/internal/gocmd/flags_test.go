package gocmd

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestSplitUndoesQuote(t *testing.T) {
	fields := []string{"plain", "two words", "it's", `a "b"`}
	var list string
	for _, field := range fields {
		quoted, err := Quote(field)
		if err != nil {
			t.Fatal(err)
		}
		list += quoted + " "
	}
	if got := Split(list); !slices.Equal(got, fields) {
		t.Errorf("Split(%s) = %q, want %q", list, got, fields)
	}
	if quoted, err := Quote(`'"`); err == nil {
		t.Errorf("a field with both kinds of quote is quoted as %s", quoted)
	}
}

func TestValueIsTheLastInGOFLAGS(t *testing.T) {
	settings := Settings{GOFLAGS: "-mod=mod -trimpath --mod=vendor '-ldflags=-s -w'"}
	for flag, want := range map[string]string{"mod": "vendor", "trimpath": "true", "ldflags": "-s -w", "race": ""} {
		if got := settings.Value(flag); got != want {
			t.Errorf("Value(%q) = %q, want %q", flag, got, want)
		}
	}
}

func TestCompilerFlagsAreTheLastThatMatch(t *testing.T) {
	flagsOf := Settings{GOFLAGS: "-gcflags=all=-N -gcflags=-d=x -gcflags=net/...=-l"}.CompilerFlags("")
	for p, want := range map[*Package]string{
		{ImportPath: "fmt", DepOnly: true}: "-N",
		{ImportPath: "example.com/shop"}:   "-d=x", // a value with no pattern is for the named packages
		{ImportPath: "net/http"}:           "-l",
	} {
		if got := flagsOf(p); got != want {
			t.Errorf("%s has the flags %q, want %q", p.ImportPath, got, want)
		}
	}
}

func TestPatternMatchesAsTheGoCommandDoes(t *testing.T) {
	dir := t.TempDir()
	p := &Package{
		ImportPath: "example.com/shop/cart [example.com/shop/cart.test]",
		Dir:        filepath.Join(dir, "cart"),
		Module:     &Module{Main: true},
	}
	for pattern, want := range map[string]bool{
		"all": true, "work": true, "std": false,
		"example.com/shop/cart": true, "example.com/shop/cart/...": true, "example.com/.../cart": true,
		"example.com/shop": false, "example.com/sho/...": false,
		"./cart": true, "./...": true, ".": false,
	} {
		if got := Pattern(pattern, dir)(p); got != want {
			t.Errorf("%s matches: %t, want %t", pattern, got, want)
		}
	}
}
