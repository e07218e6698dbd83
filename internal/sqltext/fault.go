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

// A Fault is a mistake in SQL, as a replacement for a range of its text.
// It keeps every parameter and every formatting verb such as %s, so that the program's arguments still fit.
type Fault struct {
	Kind       FaultKind
	Start, End int    // the byte offsets of the range
	Text       string // the replacement
	// Detail describes the change without its values, as in "a = ? becomes a <> ?".
	// So commands that differ only in their values have faults with the same details.
	Detail string
}

// Apply returns the SQL with the fault.
func (f Fault) Apply(sql string) string { return sql[:f.Start] + f.Text + sql[f.End:] }

// A faultFinder collects the faults of one SQL text. Its methods take indexes of tokens, and their ranges include the last token.
type faultFinder struct {
	sql    string
	tokens []token
	faults []Fault
}

// Faults returns the mistakes that a programmer could make in a command, or in a fragment of a command.
func Faults(sql string, d Dialect) []Fault {
	s := &faultFinder{sql: sql, tokens: significantTokens(sql, d)}
	if len(s.tokens) == 0 {
		return nil
	}
	switch first := s.tokens[0]; {
	case first.is("create", "drop", "alter", "pragma"):
		s.misspell()
		return s.faults
	case companionWords[first.name()] != "":
		s.misspell()
	case !first.is("where", "set", "order", "group", "having", "from", "join", "left", "inner", "limit", "values", "on"):
		// A fragment that starts with no clause is treated as a condition.
		s.tokens = slices.Insert(s.tokens, 0, token{kind: word, text: "where"})
	}
	for i, t := range s.tokens {
		if t.is("where", "having") || t.is("on") && !s.token(i+1).is("conflict", "duplicate", "(") {
			s.visitConditions(i + 1)
		}
	}
	s.swapColumns()
	return s.faults
}

// token returns the token at index i, or the zero token if i is out of range.
func (s *faultFinder) token(i int) token { return tokenAt(s.tokens, i) }

// text returns the SQL from the first token to the last.
func (s *faultFinder) text(first, last int) string {
	return s.sql[s.tokens[first].start:s.tokens[last].end()]
}

// add records a fault that replaces the tokens from first to last with text.
// The fault's detail quotes the surrounding tokens, from contextFirst to contextLast.
func (s *faultFinder) add(kind FaultKind, first, last int, text string, contextFirst, contextLast int) {
	fault := Fault{Kind: kind, Start: s.tokens[first].start, End: s.tokens[last].end(), Text: text}
	changed := s.sql[s.tokens[contextFirst].start:fault.Start] + text + s.sql[fault.End:s.tokens[contextLast].end()]
	fault.Detail = Normalize(s.text(contextFirst, contextLast), Unknown).Text
	if kind == DroppedCondition {
		fault.Detail += " is dropped"
	} else {
		fault.Detail += " becomes " + Normalize(changed, Unknown).Text
	}
	s.faults = append(s.faults, fault)
}

// misspell adds a fault that drops the third letter of the command's first word.
func (s *faultFinder) misspell() {
	verb := s.tokens[0].text
	s.add(Invalid, 0, 0, verb[:2]+verb[3:], 0, 0)
}

// endsConditions holds the keywords that end a WHERE, HAVING or ON clause.
var endsConditions = wordSet("where group order having limit offset union intersect except returning join left right inner full cross window for do on fetch")

// visitConditions splits the clause that begins at start into the conditions that AND and OR join, and adds the faults of each.
func (s *faultFinder) visitConditions(start int) {
	depth := 0
	inBetween := false // the next AND belongs to a BETWEEN
	for i := start; ; i++ {
		switch t := s.token(i); {
		case t.is("(", "case"):
			depth++
		case t.is(")", "end") && depth > 0:
			depth--
		case i < len(s.tokens) && depth > 0:
		case t.is("between"), t.is("and") && inBetween:
			inBetween = !inBetween
		case t.is("and", "or"):
			s.visitCondition(start, i-1, true)
			start = i + 1
		case i == len(s.tokens), t.is(")", ";", ","), t.kind == word && endsConditions[t.name()] && !s.token(i+1).is("(", "."):
			s.visitCondition(start, i-1, depth == 0 && !inBetween)
			return
		}
	}
}

// wrongComparisons maps each comparison operator to the operator that a fault puts in its place.
var wrongComparisons = map[string]string{"=": "<>", "==": "<>", "<>": "=", "!=": "=", "<": "<=", "<=": "<", ">": ">=", ">=": ">"}

// visitCondition adds the faults that change a comparison in a condition, and the fault that drops the condition.
// A fragment may end in the middle of a condition. Then complete is false, or the last token
// does not end an operand, and the condition is not dropped.
func (s *faultFinder) visitCondition(first, last int, complete bool) {
	if first > last {
		return
	}
	hasArguments := false
	for i := first; i <= last; i++ {
		t := s.tokens[i]
		hasArguments = hasArguments || t.kind == parameter || t.kind == variable || strings.Contains(t.text, "%")
		switch {
		case t.is("select"): // the conditions of a subquery are visited separately
			i = s.closingParenthesis(i, last)
			hasArguments = true // the subquery may have some
		case t.kind == symbol && wrongComparisons[t.text] != "":
			s.add(ChangedComparison, i, i, wrongComparisons[t.text], first, last)
		case t.is("not") && (s.token(i-1).is("is") || s.token(i+1).is("in", "like", "ilike", "exists", "between")) && i < last:
			s.add(ChangedComparison, i, i+1, s.token(i+1).text, first, last)
		case t.is("null") && s.token(i-1).is("is"), t.is("in", "like", "ilike", "exists", "between") && !s.token(i-1).is("not"):
			s.add(ChangedComparison, i, i, "NOT "+t.text, first, last)
		}
	}
	if end := s.tokens[last]; !complete || !endsOperand(end) || end.kind == unterminated || first == last {
		return
	}
	// To drop a condition is to make it always true beside AND, and always false beside OR.
	neutral, overruled := "1 = 1", "(%s OR 1 = 1)"
	if before, after := s.token(first-1), s.token(last+1); (before.is("or") || after.is("or")) && !before.is("and") && !after.is("and") {
		neutral, overruled = "1 = 0", "(%s AND 1 = 0)"
	}
	if text := s.text(first, last); hasArguments { // the placeholders must stay, or the program's arguments would not fit
		s.add(DroppedCondition, first, last, strings.Replace(overruled, "%s", text, 1), first, last)
	} else if text != neutral {
		s.add(DroppedCondition, first, last, neutral, first, last)
	}
}

// closingParenthesis returns the index of the parenthesis that closes the level that token i is in, or last if there is none before it.
func (s *faultFinder) closingParenthesis(i, last int) int {
	for depth := 0; i < last; i++ {
		if s.tokens[i].is("(") {
			depth++
		} else if s.tokens[i].is(")") {
			depth--
			if depth < 0 {
				break
			}
		}
	}
	return i
}

// swapColumns adds faults that swap neighbouring columns in a list.
// A column without such a neighbour is replaced by another column that has the same table qualifier.
func (s *faultFinder) swapColumns() {
	columns := findColumns(s.tokens)
	// start returns the first token of the column at token i, including its qualifier.
	start := func(i int) int {
		if i >= 2 && s.token(i-1).is(".") {
			return i - 2
		}
		return i
	}
	qualifier := func(i int) string { return s.sql[s.tokens[start(i)].start:s.tokens[i].start] }
	isListItem := func(i int) bool {
		next := s.token(i + 1)
		return s.token(start(i)-1).is(",", "(", "select", "distinct", "by", "returning") && (next.text == "" || next.is(",", ")", ";", "from", "limit"))
	}
	// startsPair reports whether columns[n] and columns[n+1] are neighbours in a list.
	startsPair := func(n int) bool {
		return n >= 0 && n+1 < len(columns) && start(columns[n+1]) == columns[n]+2 && s.token(columns[n]+1).is(",") &&
			isListItem(columns[n]) && isListItem(columns[n+1])
	}
	for n, i := range columns {
		if startsPair(n) {
			j := columns[n+1]
			separator := s.sql[s.tokens[i].end():s.tokens[start(j)].start]
			s.add(SwappedColumn, start(i), j, s.text(start(j), j)+separator+s.text(start(i), i), start(i), j)
			continue
		}
		if startsPair(n - 1) {
			continue
		}
		for _, j := range slices.Concat(columns[n+1:], columns[:n]) {
			if s.tokens[j].name() != s.tokens[i].name() && qualifier(j) == qualifier(i) {
				s.add(SwappedColumn, i, i, s.tokens[j].text, start(i), i)
				break
			}
		}
	}
}
