package text

import (
	"go/ast"
	"strconv"
)

// listTags lists the file's struct tags in the site table. They have the keys of JSON, and often the help of flags.
// A library reads a tag through reflection, so the tag is no expression, and no probe can see it.
func (f *file) listTags() {
	for n := range ast.Preorder(f.Syntax) {
		field, ok := n.(*ast.Field)
		if !ok || field.Tag == nil {
			continue
		}
		value, err := strconv.Unquote(field.Tag.Value)
		if err == nil {
			tag := f.Positions.Describe(field.Tag)
			tag.Expr, tag.Value = "", value
			f.Pkg.Table.Tags = append(f.Pkg.Table.Tags, tag)
		}
	}
}
