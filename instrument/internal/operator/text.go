package operator

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"unicode"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/sqltext"
)

// A role says what the code around an expression has shown it to be.
type role int

const (
	unknown role = iota
	settled      // it has had its faults
	query
	message
)

// roleOf returns that of e, or of the concatenation that it is a part of.
func (f *file) roleOf(e ast.Expr) role {
	for f.roles[e] == unknown {
		switch parent := f.parents[e].(type) {
		case *ast.ParenExpr:
			e = parent
		case *ast.BinaryExpr:
			if e = parent; parent.Op != token.ADD {
				return settled // what is compared is not shown
			}
		case *ast.CaseClause:
			return settled
		default:
			return unknown
		}
	}
	return f.roles[e]
}

// constant takes one that is no part of a larger one.
func (f *file) constant(e ast.Expr) {
	text, ok := f.value(e)
	if !ok || !types.Identical(types.Default(f.Info.TypeOf(e)), types.Typ[types.String]) {
		return
	}
	switch role := f.roleOf(e); {
	case role == settled || f.isIndexed(e):
	case role == query || sqltext.Resembles(text):
		for _, wrong := range sqltext.Faults(text, sqltext.Unknown) {
			if fault := f.editValue(site.Operator(wrong.Kind), e, wrong.Start, wrong.End, wrong.Text); fault != nil {
				fault.Detail, fault.SQL = wrong.Detail, text
			}
		}
	case isURL(text):
		f.editValue(site.InvalidURL, e, 0, strings.Index(text, "://"), "")
	case isProse(text), role == message && hasWord(verbs().ReplaceAllString(text, "")):
		wrong := strings.Join(append([]string{"wrong text"}, verbs().FindAllString(text, -1)...), " ")
		f.replace(site.WrongText, e, strconv.Quote(wrong+text[len(strings.TrimRight(text, "\n")):]))
	}
}

// isIndexed reports whether the compiler may check an index against the length of e.
func (f *file) isIndexed(e ast.Expr) bool {
	switch parent := f.parents[e].(type) {
	case *ast.IndexExpr:
		return parent.X == e
	case *ast.SliceExpr:
		return true
	}
	return false
}

var verbs = lazy.Regexp(`%[-+#\d.*\[\]]*[a-zA-Z]`)

func isURL(text string) bool {
	return (strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")) && !strings.Contains(text, " ")
}

func hasWord(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// isProse reports whether a text has two words in a row.
func isProse(text string) bool {
	inRow := 0
	for word := range strings.FieldsSeq(text) {
		if word = strings.TrimRight(word, ".,:;!?"); len(word) < 2 || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
			inRow = 0
		} else if inRow++; inRow == 2 {
			return true
		}
	}
	return false
}

// editValue changes a range of the value of a constant, in the smallest operand that holds that.
func (f *file) editValue(op site.Operator, e ast.Expr, start, end int, text string) *Fault {
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok {
		if left, _ := f.value(sum.X); end <= len(left) {
			return f.editValue(op, sum.X, start, end, text)
		} else if start >= len(left) {
			return f.editValue(op, sum.Y, start-len(left), end-len(left), text)
		}
	}
	value, _ := f.value(e)
	value = value[:start] + text + value[end:]
	raw := strings.HasPrefix(f.text(e), "`") || !is[*ast.BasicLit](e) && strings.Contains(value, "\n")
	if raw && strconv.CanBackquote(strings.ReplaceAll(value, "\n", "")) {
		return f.replace(op, e, "`"+strings.ReplaceAll(value, "\n", f.newline())+"`")
	}
	return f.replace(op, e, strconv.Quote(value))
}

// misspell adds a letter to a name.
func (f *file) misspell(op site.Operator, e ast.Expr) {
	if text, _ := f.value(e); is[*ast.BasicLit](e) {
		f.editValue(op, e, len(text), len(text), "x")
	} else {
		f.change(op, e, f.text(e)+`+"x"`)
	}
}
