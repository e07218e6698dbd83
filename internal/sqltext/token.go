package sqltext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/DataDog/go-sqllexer"
)

// A Dialect decides what quotes, comments and parameters look like.
type Dialect int

// The dialects.
const (
	Unknown Dialect = iota
	PostgreSQL
	MySQL
	SQLite
)

// DialectOf returns the dialect of a database driver, given the driver's import path.
func DialectOf(driver string) Dialect {
	has := func(part string) bool { return strings.Contains(strings.ToLower(driver), part) }
	switch {
	case has("pgx"), has("lib/pq"), has("postgres"), has("pgdriver"):
		return PostgreSQL
	case has("mysql"), has("maria"):
		return MySQL
	case has("sqlite"), has("libsql"):
		return SQLite
	}
	return Unknown
}

// A kind is the lexical class of a token.
type kind int

const (
	symbol     kind = iota // an operator or punctuation
	word                   // a keyword, or an unquoted name
	quotedName             // a name in quotes
	literal                // a string or a number
	parameter              // a placeholder for an argument, such as ?, $1 or :name
	variable               // a variable of the server, such as @x in MySQL
	comment
	space
	unterminated // a string, a name or a comment with no end
)

// A token is a piece of SQL text. The zero token is a symbol with no text, and stands for "no token".
type token struct {
	kind  kind
	text  string
	start int // the byte offset in the SQL
}

// end returns the byte offset just after t.
func (t token) end() int { return t.start + len(t.text) }

// is reports whether t is one of the given symbols or unquoted words, ignoring case.
func (t token) is(texts ...string) bool {
	for _, text := range texts {
		if (t.kind == symbol || t.kind == word) && strings.EqualFold(t.text, text) {
			return true
		}
	}
	return false
}

func (t token) isName() bool { return t.kind == word || t.kind == quotedName }

// name returns the text of t in lower case, and without the quotes if t is a quoted name.
func (t token) name() string {
	if t.kind != quotedName {
		return strings.ToLower(t.text)
	}
	quote := t.text[len(t.text)-1:]
	return strings.ToLower(strings.ReplaceAll(t.text[1:len(t.text)-1], quote+quote, quote))
}

// tokenize returns all tokens of a text, including spaces and comments.
func tokenize(text string, d Dialect) (tokens []token) {
	for start := 0; start < len(text); {
		kind, n := d.scan(text[start:])
		tokens = append(tokens, token{kind: kind, text: text[start : start+n], start: start})
		start += n
	}
	return tokens
}

// lex returns the first token of a text, as package sqllexer sees it.
func lex(text string, dbms sqllexer.DBMSType) *sqllexer.Token {
	return sqllexer.New(text, sqllexer.WithDBMS(dbms)).Scan()
}

// scan returns the kind and the length of the first token of a text. Package sqllexer joins names, operators and
// signs into one token, as in "a/b", ">=?" and "a-1". So scan handles those itself, and starts a new lexer for
// each other token.
func (d Dialect) scan(text string) (kind, int) {
	n := wordLen(text)
	switch first := text[0]; {
	case n > 0 && !isDigit(first):
		return d.scanWord(text, n)
	case first == '?' && d != PostgreSQL: // ? or ?1
		return parameter, len(text) - len(strings.TrimLeft(text[1:], "0123456789"))
	case first == ':' && d != PostgreSQL && wordLen(text[1:]) > 0, first == '$' && d == SQLite: // :name or $name
		return parameter, 1 + wordLen(text[1:])
	case first == '"' && d != MySQL, first == '`':
		return scanQuoted(text, first)
	case first == '[' && d == SQLite:
		return scanQuoted(text, ']')
	case strings.IndexByte("+*=<>!&|^%~?:", first) >= 0, first == '-' && !strings.HasPrefix(text, "--"):
		return symbol, symbolLen(text)
	case first == '.' && len(text) > 1 && isDigit(text[1]): // .5
		return literal, 1 + len(lex(text[1:], sqllexer.DBMSPostgres).Value)
	}
	return d.scanWithLexer(text)
}

// scanWithLexer is like [Dialect.scan], for the tokens that are left to package sqllexer.
func (d Dialect) scanWithLexer(text string) (kind, int) {
	dbms := sqllexer.DBMSPostgres // its string literals follow the SQL standard
	if d == MySQL {
		dbms = sqllexer.DBMSMySQL
	}
	t := lex(text, dbms)
	kind, known := lexerKinds[t.Type]
	if !known {
		return symbol, symbolLen(text)
	}
	if kind == parameter && text[0] == '@' && d == MySQL {
		kind = variable
	}
	return kind, len(t.Value)
}

// lexerKinds maps the token types of package sqllexer to kinds. Any other type is a symbol.
var lexerKinds = map[sqllexer.TokenType]kind{
	sqllexer.SPACE:                  space,
	sqllexer.COMMENT:                comment,
	sqllexer.MULTILINE_COMMENT:      comment,
	sqllexer.STRING:                 literal,
	sqllexer.NUMBER:                 literal,
	sqllexer.DOLLAR_QUOTED_STRING:   literal,
	sqllexer.DOLLAR_QUOTED_FUNCTION: literal,
	sqllexer.POSITIONAL_PARAMETER:   parameter,
	sqllexer.BIND_PARAMETER:         parameter,
	sqllexer.SYSTEM_VARIABLE:        variable,
	sqllexer.INCOMPLETE_STRING:      unterminated,
	sqllexer.ERROR:                  unterminated,
}

// scanWord scans a text that starts with a word of n bytes. If the word is the prefix of a string literal,
// such as the X of X'1F', the token includes the string.
func (d Dialect) scanWord(text string, n int) (kind, int) {
	prefix := strings.ToLower(text[:n])
	isLetterPrefix := n == 1 && strings.Contains("benx", prefix) // B'01', E'\n', N'a' or X'1F'
	isCharset := d == MySQL && prefix[0] == '_'                  // _utf8'a'
	isPrefix := isLetterPrefix || isCharset
	if !isPrefix || !strings.HasPrefix(text[n:], "'") {
		return word, n
	}
	if prefix == "e" {
		d = MySQL // PostgreSQL's E'...' has backslash escapes, as MySQL's strings do
	}
	kind, length := d.scan(text[n:])
	return kind, n + length
}

// scanQuoted scans a quoted name, in which a doubled closing quote stands for the quote itself.
func scanQuoted(text string, closing byte) (kind, int) {
	for i := 1; i < len(text); i++ {
		if text[i] != closing {
			continue
		}
		i++
		if i == len(text) || text[i] != closing {
			return quotedName, i
		}
	}
	return unterminated, len(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// wordLen returns the length in bytes of the word or digits at the start of a text, or 0.
func wordLen(text string) int {
	if strings.HasPrefix(text, "$") {
		return 0
	}
	return len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
	}))
}

// longSymbols lists the operators of more than one character, longest first.
var longSymbols = strings.Fields("<=> ->> #>> !~* <= >= <> != == :: := => || -> #> @> <@ @@ && << >> ?| ?& ~* !~")

// symbolLen returns the length in bytes of the symbol at the start of a text.
func symbolLen(text string) int {
	for _, s := range longSymbols {
		if strings.HasPrefix(text, s) {
			return len(s)
		}
	}
	_, n := utf8.DecodeRuneInString(text)
	return n
}

// significantTokens returns the tokens of a text without spaces and comments.
// A formatting verb such as %s becomes one token, which counts as a variable.
func significantTokens(sql string, d Dialect) (tokens []token) {
	for _, t := range tokenize(sql, d) {
		if t.kind == space || t.kind == comment {
			continue
		}
		last := len(tokens) - 1
		previous := tokenAt(tokens, last)
		if t.kind == word && previous.is("%") && previous.end() == t.start {
			tokens[last] = token{kind: variable, text: "%" + t.text, start: previous.start}
			continue
		}
		tokens = append(tokens, t)
	}
	return tokens
}

// tokenAt returns tokens[i], or the zero token if i is out of range.
func tokenAt(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return token{}
	}
	return tokens[i]
}
