package sqltext

import (
	"slices"
	"strings"
)

// companionWords maps the first word of each command that reads or writes rows to a keyword that usually comes later
// in the command.
var companionWords = map[string]string{
	"select":  "from",
	"insert":  "into",
	"replace": "into",
	"update":  "set",
	"delete":  "from",
	"with":    "select",
}

// TouchesRows reports whether a command reads or writes rows.
func TouchesRows(sql string, d Dialect) bool {
	tokens := significantTokens(sql, d)
	return len(tokens) > 0 && tokens[0].kind == word && companionWords[tokens[0].name()] != ""
}

// Resembles reports whether a text looks like an SQL command or condition, rather than prose such as "Select a file
// from the list".
func Resembles(text string) bool {
	if !strings.ContainsAny(text, " \t\n=") {
		return false
	}
	tokens := significantTokens(text, Unknown)
	has := func(texts ...string) bool {
		return slices.ContainsFunc(tokens, func(t token) bool { return t.is(texts...) })
	}
	first := tokenAt(tokens, 0)
	upperCase := first.kind == word && first.text == strings.ToUpper(first.text)
	if companion := companionWords[strings.ToLower(first.text)]; companion != "" && has(companion) {
		return upperCase || has("*", "=", "(") || slices.ContainsFunc(tokens, isPlaceholder)
	}
	if upperCase && first.is("where", "and", "or", "having", "join", "left", "inner") {
		return has("=", "<", ">", "<=", ">=", "<>", "!=", "null", "like")
	}
	return resemblesCondition(tokens)
}

// resemblesCondition reports whether tokens compare a name with a placeholder, either at their very start, as in
// "u.name = $1", or soon after a word that introduces a condition, as in "and not a = ?".
func resemblesCondition(tokens []token) bool {
	const maxTokens = 8 // how far into the text the comparison is looked for
	for i, t := range tokens[:min(len(tokens), maxTokens)] {
		if t.isComparison() && tokenAt(tokens, i-1).isName() && isPlaceholder(tokenAt(tokens, i+1)) {
			startsWithColumn := i == 1 || (i == 3 && tokens[1].is("."))
			return startsWithColumn || tokens[0].is("where", "and", "or", "(")
		}
	}
	return false
}

// isPlaceholder reports whether t is a parameter such as ? or $1. Named parameters do not count, because prose may
// contain ":name" or "@name".
func isPlaceholder(t token) bool {
	if t.kind != parameter {
		return false
	}
	isNumbered := len(t.text) > 1 && t.text[0] == '$' && isDigit(t.text[1])
	return t.text == "?" || isNumbered
}
