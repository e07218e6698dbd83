// Package sqltext analyzes SQL without parsing it. It knows the dialects of PostgreSQL, MySQL and
// SQLite, and also accepts fragments of commands, invalid SQL, and text that is not SQL at all.
//
//   - token.go splits text into tokens.
//   - sqltext.go normalizes a command, so that commands that differ only in their values compare equal.
//   - columns.go finds the tokens that name columns.
//   - recognize.go guesses whether a text is SQL, and whether it reads or writes rows.
//   - write.go finds the table and the values of a command that stores rows.
//   - fault.go lists the mistakes that a programmer could make in a command, for mutation testing.
package sqltext

import (
	"slices"
	"strings"
)

// A Command is an SQL command with its values taken out.
type Command struct {
	// Text is the command without comments, and with a ? for each literal and parameter.
	// A list of values is shortened to its first member, so "IN (1, 2, 3)" becomes "IN (?)".
	Text string
	// Key is equal for commands whose Text differs only in spacing, letter case and the quoting of names.
	Key string
	// Columns has an element for each mention of a column, in order.
	Columns []Column
	// Fixed holds the parts of the original SQL before, between and after its literals and comments.
	Fixed []string
}

// A Column is one mention of a column in a command.
type Column struct {
	Name       string // in lower case, without quotes and without the table
	Start, End int    // byte offsets in [Command.Text]
}

// Normalize takes the values out of SQL.
func Normalize(sql string, d Dialect) Command {
	all := tokenize(sql, d)
	if d == Unknown && len(all) > 0 && all[len(all)-1].kind == unterminated {
		all = tokenize(sql, MySQL) // the text may escape a quote with a backslash
	}
	var c Command
	var tokens []token
	fixedFrom := 0
	for _, t := range all {
		if t.kind != space && t.kind != comment {
			tokens = appendToken(tokens, t)
			t = tokens[len(tokens)-1]
		}
		if t.kind == literal || t.kind == comment {
			c.Fixed = append(c.Fixed, sql[min(fixedFrom, t.start):t.start])
			fixedFrom = t.end()
		}
	}
	c.Fixed = append(c.Fixed, sql[fixedFrom:])
	for len(tokens) > 0 && tokens[len(tokens)-1].is(";") {
		tokens = tokens[:len(tokens)-1]
	}
	c.render(sql, collapseLists(tokens))
	return c
}

// appendToken appends t to tokens, and recognizes the literals that depend on the preceding tokens:
// TRUE and FALSE as values, the name of a savepoint, and a number with a sign, which becomes one token.
func appendToken(tokens []token, t token) []token {
	last := len(tokens) - 1
	previous := tokenAt(tokens, last)
	followsSign := previous.is("-", "+") && previous.end() == t.start
	switch {
	case t.is("true", "false") && !previous.is("is", "not", "."): // a = TRUE, but not a IS TRUE
		t.kind = literal
	case t.kind == word && previous.is("savepoint"):
		t.kind = literal
	case t.kind == literal && followsSign && !endsOperand(tokenAt(tokens, last-1)): // a = -1, but not a-1
		tokens = tokens[:last]
		t = token{kind: literal, text: previous.text + t.text, start: previous.start}
	}
	return append(tokens, t)
}

// endsOperand reports whether t can be the last token of an operand.
// A minus after such a token is a subtraction, not a sign.
func endsOperand(t token) bool {
	if t.kind == word {
		isName := !isReserved(t) && !t.is("offset", "interval")
		return isName || afterOperand[t.name()]
	}
	return t.kind != symbol || t.is(")", "]")
}

func (t token) isValue() bool { return t.kind == literal || t.kind == parameter }

// key returns the form that t has in [Command.Key].
func (t token) key() string {
	switch {
	case t.isValue():
		return "?"
	case t.isName():
		return t.name()
	}
	return t.text
}

// collapseLists shortens each list after IN, ARRAY or VALUES, by dropping the members that repeat the first but
// for their values. For example, "VALUES (1, 2), (3, 4)" becomes "VALUES (1, 2)". Programs build such lists from
// slices, so the length does not distinguish one command from another.
func collapseLists(tokens []token) (kept []token) {
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		kept = append(kept, t)
		startsList := t.is("values") || (t.is("(", "[") && tokenAt(tokens, i-1).is("in", "array"))
		if !startsList {
			continue
		}
		member := firstMember(tokens[i+1:])
		if len(member) == 0 {
			continue
		}
		kept = append(kept, member...)
		i += len(member)
		for tokenAt(tokens, i+1).is(",") && sameKeys(firstMember(tokens[i+2:]), member) {
			i += 1 + len(member)
		}
	}
	return kept
}

// firstMember returns the value, or the row of values, that starts a list.
// It returns nil if the list starts with anything else.
func firstMember(list []token) []token {
	const maxTokens = 1000 // without a limit, unclosed parentheses would take quadratic time
	depth := 0
	for i, t := range list[:min(len(list), maxTokens)] {
		switch {
		case t.is("("):
			depth++
		case t.is(")", "]", ",") && depth == 0:
			return list[:i]
		case t.is(")") && list[0].is("(") && depth == 1:
			return list[:i+1]
		case t.is(")"):
			depth--
		case t.is("select"), i == 0 && !t.isValue():
			return nil
		}
	}
	return nil
}

// sameKeys reports whether two members of a list differ only in their values. NULL counts as a value.
func sameKeys(a, b []token) bool {
	return slices.EqualFunc(a, b, func(a, b token) bool {
		return a.key() == b.key() || (a.is("null") && b.isValue()) || (a.isValue() && b.is("null"))
	})
}

// render sets the Text, Key and Columns of c from the tokens that remain of sql.
func (c *Command) render(sql string, tokens []token) {
	var text, key strings.Builder
	columns := findColumns(tokens)
	for i, t := range tokens {
		// A gap in the original becomes one space, unless the gap is only the dropped end of a list.
		followsGap := i > 0 && t.start > tokens[i-1].end()
		closesList := followsGap && t.is(")", "]") && sql[t.start-1] > ' '
		if followsGap && !closesList {
			text.WriteByte(' ')
		}
		if len(columns) > 0 && columns[0] == i {
			c.Columns = append(c.Columns, Column{Name: t.name(), Start: text.Len(), End: text.Len() + len(t.text)})
			columns = columns[1:]
		}
		key.WriteString(t.key() + " ")
		if t.isValue() {
			t.text = "?"
		}
		text.WriteString(t.text)
	}
	c.Text, c.Key = text.String(), key.String()
}
