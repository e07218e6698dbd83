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

// DialectOf returns that of a driver, given its import path.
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

type kind int

const (
	symbol kind = iota
	word        // a keyword, or a bare name
	quoted      // a name in quotes
	literal
	parameter
	variable
	comment
	space
	broken // a string, a name or a comment with no end
)

type token struct {
	kind kind
	text string
	at   int
}

// is reports whether t is one of some symbols or words, which are in small letters.
func (t token) is(texts ...string) bool {
	for _, text := range texts {
		if t.kind <= word && strings.EqualFold(t.text, text) {
			return true
		}
	}
	return false
}

func (t token) isName() bool { return t.kind == word || t.kind == quoted }

// name returns a name without its quotes, and in small letters.
func (t token) name() string {
	if t.kind != quoted {
		return strings.ToLower(t.text)
	}
	quote := t.text[len(t.text)-1:]
	return strings.ToLower(strings.ReplaceAll(t.text[1:len(t.text)-1], quote+quote, quote))
}

// split returns all tokens of a text.
func split(text string, d Dialect) (tokens []token) {
	for at := 0; at < len(text); {
		kind, n := d.scan(text[at:])
		tokens = append(tokens, token{kind, text[at : at+n], at})
		at += n
	}
	return tokens
}

// lex returns the first token of a text.
func lex(text string, dbms sqllexer.DBMSType) *sqllexer.Token {
	return sqllexer.New(text, sqllexer.WithDBMS(dbms)).Scan()
}

// scan returns the kind and the length of the first token. The lexer runs names, operators
// and signs together, as in "a/b", ">=?" and "a-1", so it is started anew at each token.
func (d Dialect) scan(text string) (kind, int) {
	n := wordLen(text)
	switch first := text[0]; {
	case n > 0 && !isDigit(first):
		return d.scanWord(text, n)
	case first == '?' && d != PostgreSQL:
		return parameter, len(text) - len(strings.TrimLeft(text[1:], "0123456789"))
	case first == ':' && d != PostgreSQL && wordLen(text[1:]) > 0, first == '$' && d == SQLite:
		return parameter, 1 + wordLen(text[1:])
	case first == '"' && d != MySQL, first == '`':
		return scanQuoted(text, first)
	case first == '[' && d == SQLite:
		return scanQuoted(text, ']')
	case strings.IndexByte("+*=<>!&|^%~?:", first) >= 0, first == '-' && !strings.HasPrefix(text, "--"):
		return symbol, symbolLen(text)
	case first == '.' && len(text) > 1 && isDigit(text[1]):
		return literal, 1 + len(lex(text[1:], sqllexer.DBMSPostgres).Value)
	}
	dbms := sqllexer.DBMSPostgres // whose strings are the standard's
	if d == MySQL {
		dbms = sqllexer.DBMSMySQL
	}
	t := lex(text, dbms)
	kind, known := kinds[t.Type]
	if kind == parameter && text[0] == '@' && d == MySQL {
		kind = variable
	}
	if !known {
		return symbol, symbolLen(text)
	}
	return kind, len(t.Value)
}

var kinds = map[sqllexer.TokenType]kind{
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
	sqllexer.INCOMPLETE_STRING:      broken,
	sqllexer.ERROR:                  broken,
}

// scanWord joins a prefix, such as the X of X'1F', to its string.
func (d Dialect) scanWord(text string, n int) (kind, int) {
	prefix := strings.ToLower(text[:n])
	known := n == 1 && strings.Contains("benx", prefix) || d == MySQL && prefix[0] == '_'
	if !known || !strings.HasPrefix(text[n:], "'") {
		return word, n
	}
	if prefix == "e" {
		d = MySQL // for its backslashes
	}
	kind, length := d.scan(text[n:])
	return kind, n + length
}

func scanQuoted(text string, closing byte) (kind, int) {
	for i := 1; i < len(text); i++ {
		if text[i] != closing {
			continue
		} else if i++; i == len(text) || text[i] != closing {
			return quoted, i
		}
	}
	return broken, len(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func wordLen(text string) int {
	if strings.HasPrefix(text, "$") {
		return 0
	}
	return len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
	}))
}

var longSymbols = strings.Fields("<=> ->> #>> !~* <= >= <> != == :: := => || -> #> @> <@ @@ && << >> ?| ?& ~* !~")

func symbolLen(text string) int {
	for _, s := range longSymbols {
		if strings.HasPrefix(text, s) {
			return len(s)
		}
	}
	_, n := utf8.DecodeRuneInString(text)
	return n
}
