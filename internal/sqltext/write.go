package sqltext

import (
	"strconv"
	"strings"
)

// A Write describes a command that stores values in a table.
type Write struct {
	Table string // in lower case, without quotes and without the schema
	// Values is the command up to its WHERE clause. A value in that clause only selects rows, and is not stored.
	Values string
	// Arguments has the indexes of the arguments whose placeholders stand in Values.
	Arguments []int
}

// ParseWrite describes an INSERT, REPLACE, MERGE, UPDATE or COPY. It reports false for any other command.
func ParseWrite(sql string, d Dialect) (_ Write, ok bool) {
	tokens := significantTokens(sql, d)
	if !tokenAt(tokens, 0).is("insert", "replace", "merge", "update", "copy", "with") {
		return Write{}, false
	}
	w := Write{Values: sql}
	depth, placeholders := 0, 0
	for i, t := range tokens {
		switch {
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		case w.Table == "" && t.is("into", "update", "copy") && !tokenAt(tokens, i-1).is("for", "key"):
			w.Table = tableAt(tokens, i+1)
		case w.Table != "" && depth == 0 && t.is("where"):
			w.Values = sql[:t.start]
			return w, true
		case t.kind == parameter:
			number, err := strconv.Atoi(strings.TrimLeft(t.text, "$?"))
			if err != nil {
				number = placeholders + 1
			}
			w.Arguments = append(w.Arguments, number-1)
			placeholders++
		}
	}
	return w, w.Table != ""
}

// tableAt returns the last part of the name that starts at a token, or after the modifiers that start there.
func tableAt(tokens []token, i int) string {
	for tokenAt(tokens, i).is("only", "or", "ignore", "replace", "rollback", "abort", "fail", "low_priority") {
		i++
	}
	for tokenAt(tokens, i+1).is(".") {
		i += 2
	}
	if !tokenAt(tokens, i).isName() {
		return ""
	}
	return tokens[i].name()
}

// Names returns the names and the keywords of a command, each as in [Write.Table].
func Names(sql string, d Dialect) (names []string) {
	for _, t := range significantTokens(sql, d) {
		if t.isName() {
			names = append(names, t.name())
		}
	}
	return names
}
