package text

import (
	"go/ast"
	"regexp"
	"strconv"
)

// prose matches a struct tag that may have words for people to read, such as the help of a flag:
// the tag has a space, a value that starts with a capitalised word, or a letter that is not ASCII.
var prose = regexp.MustCompile(`\s|"[A-Z][a-z]|[^[:ascii:]]`)

// listTags lists the file's struct tags that have prose in the site table.
// A library reads a tag through reflection, so the tag is no expression, and no probe can see it.
func (f *file) listTags() {
	for n := range ast.Preorder(f.Syntax) {
		field, ok := n.(*ast.Field)
		if !ok || field.Tag == nil {
			continue
		}
		value, err := strconv.Unquote(field.Tag.Value)
		if err == nil && prose.MatchString(value) {
			tag := f.Positions.Describe(field.Tag)
			tag.Expr, tag.Value = "", value
			f.Pkg.Table.Tags = append(f.Pkg.Table.Tags, tag)
		}
	}
}
