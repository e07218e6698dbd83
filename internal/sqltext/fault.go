package sqltext

import (
	"slices"
	"strings"
)

// A FaultKind says what a [Fault] gets wrong.
type FaultKind string

// The kinds of fault.
const (
	ChangedComparison FaultKind = "sql-comparison"
	SwappedColumn     FaultKind = "sql-column"
	DroppedCondition  FaultKind = "sql-condition"
	Invalid           FaultKind = "sql-invalid"
)

// A Fault is a wrong text for a range of SQL. It keeps every parameter, and every verb of a format.
type Fault struct {
	Kind       FaultKind
	Start, End int
	Text       string
	// Detail says what becomes what, with no values. It is the same for the commands of one [Command.Key].
	Detail string
}

// Apply returns the SQL with the fault.
func (f Fault) Apply(sql string) string { return sql[:f.Start] + f.Text + sql[f.End:] }

// A saboteur finds the faults of one text.
type saboteur struct {
	sql    string
	tokens []token
	faults []Fault
}

// Faults returns those that a programmer could make in a command, or in a piece of one.
func Faults(sql string, d Dialect) []Fault {
	s := &saboteur{sql: sql, tokens: significant(sql, d)}
	if len(s.tokens) == 0 {
		return nil
	}
	switch first := s.tokens[0]; {
	case first.is("create", "drop", "alter", "pragma"):
		s.misspell()
		return s.faults
	case partners[first.name()] != "":
		s.misspell()
	case !first.is("where", "set", "order", "group", "having", "from", "join", "left", "inner", "limit", "values", "on"):
		s.tokens = slices.Insert(s.tokens, 0, token{kind: word, text: "where"})
	}
	for i, t := range s.tokens {
		if t.is("where", "having") || t.is("on") && !s.at(i+1).is("conflict", "duplicate", "(") {
			s.conditions(i + 1)
		}
	}
	s.columns()
	return s.faults
}

// significant returns the tokens but for spaces and comments. A verb of a format counts as a variable.
func significant(sql string, d Dialect) (tokens []token) {
	for _, t := range split(sql, d) {
		if last := len(tokens) - 1; last >= 0 && tokens[last].is("%") && t.kind == word && t.at == tokens[last].at+1 {
			tokens[last].kind, tokens[last].text = variable, "%"+t.text
		} else if t.kind != space && t.kind != comment {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

// partners holds the first words of the commands that read or write rows, and for each a word that follows it.
var partners = map[string]string{"select": "from", "insert": "into", "replace": "into", "update": "set", "delete": "from", "with": "select"}

// TouchesRows reports whether a command reads or writes rows.
func TouchesRows(sql string, d Dialect) bool {
	tokens := significant(sql, d)
	return len(tokens) > 0 && tokens[0].kind == word && partners[tokens[0].name()] != ""
}

// Resembles reports whether a text is SQL, or a condition for it, rather than words such as "Select a file from the list".
func Resembles(text string) bool {
	if !strings.ContainsAny(text, " \t\n=") {
		return false
	}
	s := &saboteur{tokens: significant(text, Unknown)}
	has := func(texts ...string) bool {
		return slices.ContainsFunc(s.tokens, func(t token) bool { return t.is(texts...) })
	}
	first := s.at(0)
	shouted := first.kind == word && first.text == strings.ToUpper(first.text)
	if partner := partners[strings.ToLower(first.text)]; partner != "" && has(partner) {
		return shouted || has("*", "=", "(") || slices.ContainsFunc(s.tokens, isPlaceholder)
	} else if shouted && first.is("where", "and", "or", "having", "join", "left", "inner") {
		return has("=", "<", ">", "<=", ">=", "<>", "!=", "null", "like")
	}
	for i, t := range s.tokens[:min(len(s.tokens), 8)] {
		if opposites[t.name()] != "" && t.kind == symbol && s.at(i-1).isName() && isPlaceholder(s.at(i+1)) {
			return i == 1 || i == 3 && s.at(1).is(".") || first.is("where", "and", "or", "(")
		}
	}
	return false
}

func isPlaceholder(t token) bool {
	return t.kind == parameter && (t.text == "?" || t.text[0] == '$' && len(t.text) > 1 && isDigit(t.text[1]))
}

func (s *saboteur) at(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{}
	}
	return s.tokens[i]
}

func (t token) end() int { return t.at + len(t.text) }

// text returns that of some tokens, the last included.
func (s *saboteur) text(first, last int) string {
	return s.sql[s.tokens[first].at:s.tokens[last].end()]
}

// add notes a new text for some tokens, which the detail shows among those from one to another.
func (s *saboteur) add(kind FaultKind, first, last int, text string, from, to int) {
	f := Fault{Kind: kind, Start: s.tokens[first].at, End: s.tokens[last].end(), Text: text}
	changed := s.sql[s.tokens[from].at:f.Start] + text + s.sql[f.End:s.tokens[to].end()]
	if f.Detail = Normalize(s.text(from, to), Unknown).Text; kind == DroppedCondition {
		f.Detail += " is dropped"
	} else {
		f.Detail += " becomes " + Normalize(changed, Unknown).Text
	}
	s.faults = append(s.faults, f)
}

func (s *saboteur) misspell() {
	verb := s.tokens[0].text
	s.add(Invalid, 0, 0, verb[:2]+verb[3:], 0, 0)
}

var endsConditions = set("where group order having limit offset union intersect except returning join left right inner full cross window for do on fetch")

// conditions visits those that AND and OR join, from a token to the end of its clause.
func (s *saboteur) conditions(start int) {
	depth, between := 0, false
	for i := start; ; i++ {
		switch t := s.at(i); {
		case t.is("(", "case"):
			depth++
		case t.is(")", "end") && depth > 0:
			depth--
		case i < len(s.tokens) && depth > 0:
		case t.is("between"), t.is("and") && between:
			between = !between
		case t.is("and", "or"):
			s.condition(start, i-1, true)
			start = i + 1
		case i == len(s.tokens), t.is(")", ";", ","), t.kind == word && endsConditions[t.name()] && !s.at(i+1).is("(", "."):
			s.condition(start, i-1, depth == 0 && !between)
			return
		}
	}
}

var opposites = map[string]string{"=": "<>", "==": "<>", "<>": "=", "!=": "=", "<": "<=", "<=": "<", ">": ">=", ">=": ">"}

// condition may be given one that is not whole, at the end of a piece.
func (s *saboteur) condition(first, last int, closed bool) {
	if first > last {
		return
	}
	held := false
	for i := first; i <= last; i++ {
		t := s.tokens[i]
		held = held || t.kind == parameter || t.kind == variable || strings.Contains(t.text, "%")
		switch {
		case t.is("select"): // which has conditions of its own
			i, held = s.closing(i, last), true
		case t.kind == symbol && opposites[t.text] != "":
			s.add(ChangedComparison, i, i, opposites[t.text], first, last)
		case t.is("not") && (s.at(i-1).is("is") || s.at(i+1).is("in", "like", "ilike", "exists", "between")) && i < last:
			s.add(ChangedComparison, i, i+1, s.at(i+1).text, first, last)
		case t.is("null") && s.at(i-1).is("is"), t.is("in", "like", "ilike", "exists", "between") && !s.at(i-1).is("not"):
			s.add(ChangedComparison, i, i, "NOT "+t.text, first, last)
		}
	}
	if end := s.tokens[last]; !closed || !endsOperand(end) || end.kind == broken || first == last {
		return
	}
	neutral, overruled := "1 = 1", "(%s OR 1 = 1)"
	if before, after := s.at(first-1), s.at(last+1); (before.is("or") || after.is("or")) && !before.is("and") && !after.is("and") {
		neutral, overruled = "1 = 0", "(%s AND 1 = 0)"
	}
	if text := s.text(first, last); held { // the arguments still have to find their places
		s.add(DroppedCondition, first, last, strings.Replace(overruled, "%s", text, 1), first, last)
	} else if text != neutral {
		s.add(DroppedCondition, first, last, neutral, first, last)
	}
}

// closing returns the parenthesis that ends the level of a token, or else last.
func (s *saboteur) closing(i, last int) int {
	for depth := 0; i < last; i++ {
		if s.tokens[i].is("(") {
			depth++
		} else if s.tokens[i].is(")") {
			if depth--; depth < 0 {
				break
			}
		}
	}
	return i
}

// columns swaps the neighbours in a list. Any other column gives way to another of its table.
func (s *saboteur) columns() {
	all := findColumns(s.tokens)
	start := func(i int) int {
		if i >= 2 && s.at(i-1).is(".") {
			return i - 2
		}
		return i
	}
	table := func(i int) string { return s.sql[s.tokens[start(i)].at:s.tokens[i].at] }
	listed := func(i int) bool {
		next := s.at(i + 1)
		return s.at(start(i)-1).is(",", "(", "select", "distinct", "by", "returning") && (next.text == "" || next.is(",", ")", ";", "from", "limit"))
	}
	pair := func(n int) bool {
		return n >= 0 && n+1 < len(all) && start(all[n+1]) == all[n]+2 && s.at(all[n]+1).is(",") && listed(all[n]) && listed(all[n+1])
	}
	for n, i := range all {
		if pair(n) {
			j := all[n+1]
			gap := s.sql[s.tokens[i].end():s.tokens[start(j)].at]
			s.add(SwappedColumn, start(i), j, s.text(start(j), j)+gap+s.text(start(i), i), start(i), j)
			continue
		} else if pair(n - 1) {
			continue
		}
		for _, j := range slices.Concat(all[n+1:], all[:n]) {
			if s.tokens[j].name() != s.tokens[i].name() && table(j) == table(i) {
				s.add(SwappedColumn, i, i, s.tokens[j].text, start(i), i)
				break
			}
		}
	}
}
