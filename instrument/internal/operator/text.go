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

// A role says how the surrounding code uses an expression.
// It decides which faults the string constants in the expression get.
type role int

const (
	roleUnknown role = iota // only the text of a constant decides
	roleDone                // the expression gets no further faults
	roleSQL                 // the expression is passed to a database as SQL
	roleMessage             // the expression is printed, logged, or made into an error
)

// roleOf returns the role of e, or else the role of the concatenation that e is a part of.
func (f *file) roleOf(e ast.Expr) role {
	for f.roles[e] == roleUnknown {
		switch parent := f.parents[e].(type) {
		case *ast.ParenExpr:
			e = parent
		case *ast.BinaryExpr:
			e = parent
			if parent.Op != token.ADD {
				return roleDone // a string that is only compared is never shown
			}
		case *ast.CaseClause:
			return roleDone
		default:
			return roleUnknown
		}
	}
	return f.roles[e]
}

// visitConstant adds the faults of a constant expression, if it is a string.
// The expression is not part of a larger constant.
func (f *file) visitConstant(e ast.Expr) {
	text, ok := f.stringValue(e)
	if !ok || !f.hasDefaultType(e, types.String) {
		return
	}
	role := f.roleOf(e)
	if role == roleDone || f.isIndexed(e) {
		return
	}
	switch {
	case role == roleSQL || sqltext.Resembles(text):
		f.addSQLFaults(e, text)
	case isURL(text): // "https://host" becomes "://host"
		f.editString(site.InvalidURL, e, 0, strings.Index(text, "://"), "")
	case isProse(text), role == roleMessage && hasLetterOutsideVerbs(text):
		f.addReplacement(site.WrongText, e, strconv.Quote(wrongText(text)))
	}
}

// addSQLFaults adds the faults that package sqltext finds in sql, which is the value of the constant e.
func (f *file) addSQLFaults(e ast.Expr, sql string) {
	for _, wrong := range sqltext.Faults(sql, sqltext.Unknown) {
		fault := f.editString(site.Operator(wrong.Kind), e, wrong.Start, wrong.End, wrong.Text)
		if fault != nil {
			fault.Detail = wrong.Detail
			fault.SQL = sql
		}
	}
}

// wrongText returns the replacement for a message, which keeps the formatting verbs and the final newlines.
// For example, "cannot open %s\n" becomes "wrong text %s\n".
func wrongText(message string) string {
	words := append([]string{"wrong text"}, formatVerbs().FindAllString(message, -1)...)
	newlines := message[len(strings.TrimRight(message, "\n")):]
	return strings.Join(words, " ") + newlines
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

// formatVerbs matches a verb of package fmt, such as %s or %-5d.
var formatVerbs = lazy.Regexp(`%[-+#\d.*\[\]]*[a-zA-Z]`)

func isURL(text string) bool {
	hasScheme := strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
	return hasScheme && !strings.Contains(text, " ")
}

// hasLetterOutsideVerbs reports whether a format has words of its own, as "id %d" does and "%s: %v" does not.
func hasLetterOutsideVerbs(format string) bool {
	return strings.ContainsFunc(formatVerbs().ReplaceAllString(format, ""), unicode.IsLetter)
}

// isProse reports whether a text has two words in a row, each of which consists of letters and is at least two
// bytes long.
func isProse(text string) bool {
	inRow := 0
	for word := range strings.FieldsSeq(text) {
		word = strings.TrimRight(word, ".,:;!?")
		if len(word) < 2 || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
			inRow = 0
			continue
		}
		inRow++
		if inRow == 2 {
			return true
		}
	}
	return false
}

// editString adds a fault that replaces the bytes from start to end in the value of a string constant. In a
// concatenation, it rewrites only the smallest operand that holds the whole range. It returns nil if
// [file.addReplacement] does.
func (f *file) editString(op site.Operator, e ast.Expr, start, end int, text string) *Fault {
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok {
		left, _ := f.stringValue(sum.X)
		if end <= len(left) {
			return f.editString(op, sum.X, start, end, text)
		}
		if start >= len(left) {
			return f.editString(op, sum.Y, start-len(left), end-len(left), text)
		}
	}
	value, _ := f.stringValue(e)
	value = value[:start] + text + value[end:]
	// Keep a raw literal raw. Also write a raw literal for a named or concatenated constant of several lines.
	raw := strings.HasPrefix(f.text(e), "`") || (!is[*ast.BasicLit](e) && strings.Contains(value, "\n"))
	if raw && strconv.CanBackquote(strings.ReplaceAll(value, "\n", "")) {
		return f.addReplacement(op, e, "`"+strings.ReplaceAll(value, "\n", f.newline())+"`")
	}
	return f.addReplacement(op, e, strconv.Quote(value))
}

// misspell adds a fault that appends an "x" to a string.
func (f *file) misspell(op site.Operator, e ast.Expr) {
	if text, _ := f.stringValue(e); is[*ast.BasicLit](e) {
		f.editString(op, e, len(text), len(text), "x")
	} else {
		f.addRewrite(op, e, f.text(e)+`+"x"`)
	}
}
