//go:build unix

package toolexec

import "testing"

// These are the values that the go command gives the compiler for a package in /src/shop.
const (
	plainRules   trimpath = "/work/b001=>"
	trimmedRules trimpath = "/src/shop=>example.com/shop;/work/b001=>"
	// The overlay replaces /src/shop/cart.go by /edits/1.go.
	overlayRules        trimpath = "/edits/1.go=>/src/shop/cart.go;/work/b001=>"
	trimmedOverlayRules trimpath = "/src/shop=>example.com/shop;/edits/1.go=>example.com/shop/cart.go;/work/b001=>"
)

func TestTrimpathNamesFilesAsAStackDoes(t *testing.T) {
	for _, test := range []struct {
		rules                    trimpath
		file, inStack, frameFile string
	}{
		{"", "/src/shop/main.go", "/src/shop/main.go", "/src/shop/main.go"},
		{plainRules, "/src/shop/main.go", "/src/shop/main.go", "/src/shop/main.go"},
		{plainRules, "/work/b001/_cgo_gotypes.go", "_cgo_gotypes.go", "_cgo_gotypes.go"},
		{trimmedRules, "/src/shop/main.go", "example.com/shop/main.go", "/src/shop/main.go"},
		{trimmedRules, "/src/shopping/list.go", "/src/shopping/list.go", "/src/shopping/list.go"},
		{overlayRules, "/edits/1.go", "/src/shop/cart.go", "/src/shop/cart.go"},
		{trimmedOverlayRules, "/edits/1.go", "example.com/shop/cart.go", "/src/shop/cart.go"},
		// A //line directive may name a file that only looks trimmed.
		{trimmedRules, "example.com/shop/parser.y", "example.com/shop/parser.y", "example.com/shop/parser.y"},
	} {
		if got := test.rules.apply(test.file); got != test.inStack {
			t.Errorf("with %q, a stack calls %s %q, want %q", test.rules, test.file, got, test.inStack)
		}
		if got := test.rules.frameFile(test.file); got != test.frameFile {
			t.Errorf("with %q, the frame file of %s is %q, want %q", test.rules, test.file, got, test.frameFile)
		}
	}
}

func TestPackageDirIsKnownOnlyWithTheGoCommandsTrimpath(t *testing.T) {
	for _, rules := range []trimpath{"", plainRules, overlayRules} {
		if dir, trimmed, ok := rules.packageDir(); ok {
			t.Errorf("%q trims %s to %s", rules, dir, trimmed)
		}
	}
	for _, rules := range []trimpath{trimmedRules, trimmedOverlayRules} {
		if dir, trimmed, ok := rules.packageDir(); !ok || dir != "/src/shop" || trimmed != "example.com/shop" {
			t.Errorf("%q gives %q, %q, %t", rules, dir, trimmed, ok)
		}
	}
}
