// Package sqltext tells which SQL commands are the same but for their values, and which
// columns they name. It takes PostgreSQL, MySQL and SQLite, and any text that is no SQL.
package sqltext

import (
	"slices"
	"strings"
)

// A Command is SQL with its values taken out.
type Command struct {
	// Text has a ? for each literal and parameter, one for a list of them, and no comment.
	Text string
	// Key is the same for commands that differ in no more than that, spaces and capitals.
	Key     string
	Columns []Column // each time that one is named
	// Fixed holds the parts of the original before, between and after its literals and comments.
	Fixed []string
}

// A Column is a place in [Command.Text].
type Column struct {
	Name       string // in small letters, with no quotes and no table
	Start, End int
}

// Normalize takes the values out of SQL.
func Normalize(sql string, d Dialect) Command {
	all := split(sql, d)
	if d == Unknown && len(all) > 0 && all[len(all)-1].kind == broken {
		all = split(sql, MySQL)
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
			c.Fixed, fixedFrom = append(c.Fixed, sql[min(fixedFrom, t.at):t.at]), t.at+len(t.text)
		}
	}
	c.Fixed = append(c.Fixed, sql[fixedFrom:])
	for len(tokens) > 0 && tokens[len(tokens)-1].is(";") {
		tokens = tokens[:len(tokens)-1]
	}
	c.spell(sql, shorten(tokens))
	return c
}

// appendToken tells the literals that only the tokens before them can.
func appendToken(tokens []token, t token) []token {
	back := func(n int) token {
		if n > len(tokens) {
			return token{}
		}
		return tokens[len(tokens)-n]
	}
	switch sign := back(1); {
	case t.is("true", "false") && !sign.is("is", "not", "."), t.kind == word && sign.is("savepoint"):
		t.kind = literal
	case t.kind == literal && sign.is("-", "+") && sign.at+1 == t.at && !endsOperand(back(2)):
		tokens, t = tokens[:len(tokens)-1], token{literal, sign.text + t.text, sign.at}
	}
	return append(tokens, t)
}

func endsOperand(t token) bool {
	if t.kind == word {
		return afterOperand[t.name()] || !isReserved(t) && !t.is("offset", "interval")
	}
	return t.kind != symbol || t.is(")", "]")
}

func (t token) isValue() bool { return t.kind == literal || t.kind == parameter }

func (t token) key() string {
	switch {
	case t.isValue():
		return "?"
	case t.isName():
		return t.name()
	}
	return t.text
}

// shorten keeps one of the equal members of a list whose length is that of a program's slice.
func shorten(tokens []token) (kept []token) {
	for i := 0; i < len(tokens); i++ {
		kept = append(kept, tokens[i])
		if list := tokens[i].is("values") || tokens[i].is("(", "[") && i > 0 && tokens[i-1].is("in", "array"); !list {
			continue
		}
		member := firstMember(tokens[i+1:])
		kept, i = append(kept, member...), i+len(member)
		for len(member) > 0 && i+1 < len(tokens) && tokens[i+1].is(",") && sameKeys(firstMember(tokens[i+2:]), member) {
			i += 1 + len(member)
		}
	}
	return kept
}

// firstMember returns the value, or the row of values, that starts a list.
func firstMember(list []token) []token {
	const longest = 1000 // which keeps parentheses that never close from taking quadratic time
	depth := 0
	for i, t := range list[:min(len(list), longest)] {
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

func sameKeys(a, b []token) bool {
	return slices.EqualFunc(a, b, func(a, b token) bool {
		return a.key() == b.key() || a.is("null") && b.isValue() || a.isValue() && b.is("null")
	})
}

// spell fills in all that the tokens of a command decide.
func (c *Command) spell(sql string, tokens []token) {
	var text, key strings.Builder
	columns := findColumns(tokens)
	for i, t := range tokens {
		if i > 0 && t.at > tokens[i-1].at+len(tokens[i-1].text) && (!t.is(")", "]") || sql[t.at-1] <= ' ') {
			text.WriteByte(' ')
		}
		if len(columns) > 0 && columns[0] == i {
			c.Columns, columns = append(c.Columns, Column{t.name(), text.Len(), text.Len() + len(t.text)}), columns[1:]
		}
		if key.WriteString(t.key() + " "); t.isValue() {
			t.text = "?"
		}
		text.WriteString(t.text)
	}
	c.Text, c.Key = text.String(), key.String()
}
