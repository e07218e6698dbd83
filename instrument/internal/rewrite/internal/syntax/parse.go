package syntax

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/version"
)

// KnownVersion returns a version of the language, or the newest one that this executable knows if that is older.
// The type checker refuses a newer version outright, though most code that asks for it uses nothing new.
func KnownVersion(v string) string {
	newest := build.Default.ReleaseTags[len(build.Default.ReleaseTags)-1]
	if version.Compare(v, newest) > 0 {
		return newest
	}
	return v
}

// ParseFile parses a file with its comments, for the type checker.
func ParseFile(fset *token.FileSet, path string, src []byte) (*ast.File, error) {
	tree, err := parser.ParseFile(fset, path, src, parser.ParseComments|parser.SkipObjectResolution)
	if tree != nil {
		tree.GoVersion = KnownVersion(tree.GoVersion) // a //go:build line may ask for a version too
	}
	return tree, err
}
