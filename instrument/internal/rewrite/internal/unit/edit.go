package unit

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/rtsearch/rtsearch/internal/source"
)

// A Layer decides how edits nest when they wrap the same node.
type Layer int

// The layers, from the innermost to the outermost.
const (
	ErrorTextLayer Layer = iota // ties the result of an Error method to its error, before a probe records the text
	WriteLayer                  // reports a write, which the agent must know before a probe sees the bytes
	SiteLayer                   // the probe of the node itself
	FieldLayer                  // the probe of the fields in the node's value
	PeekLayer                   // runs the peeks that have waited for the node's side effect
	ErrorLayer                  // the probe of an error, which may convert the node's value to the type error
	BranchLayer                 // the probe of a condition
	ConditionLayer              // runs code just before the node, or guards the node
	MarkLayer                   // reports a write, once the statement that makes it has run
	StatementLayer              // adds statements
)

// Wrap puts code on both sides of n.
func (f *File) Wrap(n ast.Node, layer Layer, before, after string) {
	f.Edits.Wrap(f.Tokens.Offset(n.Pos()), f.Tokens.Offset(n.End()), int(layer), spaced(before), after)
}

// Insert adds code at pos, outside the wrappers of any node that starts or ends there.
func (f *File) Insert(pos token.Pos, code string) {
	f.Edits.Insert(f.Tokens.Offset(pos), spaced(code))
}

// Replace puts code in the place of n. No other edit may lie within n.
func (f *File) Replace(n ast.Node, code string) {
	f.Edits.Replace(f.Tokens.Offset(n.Pos()), f.Tokens.Offset(n.End()), spaced(code))
}

// AddImport imports a package under the given name, on the line of the package clause, unless it has done so before.
func (f *File) AddImport(name, path string) {
	if slices.Contains(f.addedImports, name) {
		return
	}
	f.addedImports = append(f.addedImports, name)
	f.Wrap(f.Syntax.Name, StatementLayer, "", fmt.Sprintf("; import %s %q", name, path))
}

// OnLineOf returns code that is to be inserted at the position at, but that the compiler takes to be on the line of pos.
func (f *File) OnLineOf(pos token.Pos, code string, at token.Pos) string {
	wanted, actual := f.Tokens.Position(pos).Line, f.Tokens.Position(at).Line
	if wanted == actual {
		return code
	}
	return fmt.Sprintf("/*line :%d:1*/%s/*line :%d:1*/", wanted, code, actual)
}

// spaced keeps code apart from the token before it, which may be a keyword as in return"text".
func spaced(code string) string {
	if code == "" {
		return ""
	}
	return " " + code
}

// Render returns the source with the edits. It starts with a line
// directive, so the compiler may read it from anywhere and still name the original file.
func (f *File) Render() []byte {
	// A byte order mark is legal only at the very start of a file.
	edited := bytes.TrimPrefix(f.Edits.Apply(f.Src), []byte(source.ByteOrderMark))
	return slices.Concat([]byte("//line "+f.Path+":1:1\n"), edited)
}
