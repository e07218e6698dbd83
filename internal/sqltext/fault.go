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
	f := &faultFinder{sql: sql, tokens: significantTokens(sql, d)}
	if len(f.tokens) == 0 {
		return nil
	}
	switch first := f.tokens[0]; {
	case first.is("create", "drop", "alter", "pragma"):
		f.misspell()
		return f.faults
	case companionWords[first.name()] != "":
		f.misspell()
	case !first.is("where", "set", "order", "group", "having", "from", "join", "left", "inner", "limit", "values", "on"):
		// A fragment that starts with no clause is treated as a condition.
		f.tokens = slices.Insert(f.tokens, 0, token{kind: word, text: "where"})
	}
	for i, t := range f.tokens {
		if t.is("where", "having") || t.is("on") && !f.token(i+1).is("conflict", "duplicate", "(") {
			f.visitConditions(i + 1)
		}
	}
	f.swapColumns()
	return f.faults
}

// token returns the token at index i, or the zero token if i is out of range.
func (f *faultFinder) token(i int) token { return tokenAt(f.tokens, i) }

// text returns the SQL from the first token to the last.
func (f *faultFinder) text(first, last int) string {
	return f.sql[f.tokens[first].start:f.tokens[last].end()]
}

// add records a fault that replaces the tokens from first to last with text.
// The fault's detail quotes the surrounding tokens, from contextFirst to contextLast.
func (f *faultFinder) add(kind FaultKind, first, last int, text string, contextFirst, contextLast int) {
	fault := Fault{Kind: kind, Start: f.tokens[first].start, End: f.tokens[last].end(), Text: text}
	changed := f.sql[f.tokens[contextFirst].start:fault.Start] + text + f.sql[fault.End:f.tokens[contextLast].end()]
	fault.Detail = Normalize(f.text(contextFirst, contextLast), Unknown).Text
	if kind == DroppedCondition {
		fault.Detail += " is dropped"
	} else {
		fault.Detail += " becomes " + Normalize(changed, Unknown).Text
	}
	f.faults = append(f.faults, fault)
}

// misspell adds a fault that drops the third letter of the command's first word.
func (f *faultFinder) misspell() {
	verb := f.tokens[0].text
	f.add(Invalid, 0, 0, verb[:2]+verb[3:], 0, 0)
}

// endsConditions holds the keywords that end a WHERE, HAVING or ON clause.
var endsConditions = wordSet("where group order having limit offset union intersect except returning join left right inner full cross window for do on fetch")

// visitConditions splits the clause that begins at start into the conditions that AND and OR join, and adds the faults of each.
func (f *faultFinder) visitConditions(start int) {
	depth := 0
	inBetween := false // the next AND belongs to a BETWEEN
	for i := start; ; i++ {
		switch t := f.token(i); {
		case t.is("(", "case"):
			depth++
		case t.is(")", "end") && depth > 0:
			depth--
		case i < len(f.tokens) && depth > 0: // nested tokens do not end a condition
		case t.is("between"), t.is("and") && inBetween:
			inBetween = !inBetween
		case t.is("and", "or"):
			f.visitCondition(start, i-1, true)
			start = i + 1
		case i == len(f.tokens), t.is(")", ";", ","), t.kind == word && endsConditions[t.name()] && !f.token(i+1).is("(", "."):
			f.visitCondition(start, i-1, depth == 0 && !inBetween)
			return
		}
	}
}

// wrongComparisons maps each comparison operator to the operator that a fault puts in its place.
var wrongComparisons = map[string]string{"=": "<>", "==": "<>", "<>": "=", "!=": "=", "<": "<=", "<=": "<", ">": ">=", ">=": ">"}

// visitCondition adds the faults that change a comparison in a condition, and the fault that drops the condition.
// A fragment may end in the middle of a condition. Then complete is false, or the last token
// does not end an operand, and the condition is not dropped.
func (f *faultFinder) visitCondition(first, last int, complete bool) {
	if first > last {
		return
	}
	hasArguments := false
	for i := first; i <= last; i++ {
		t := f.tokens[i]
		hasArguments = hasArguments || t.kind == parameter || t.kind == variable || strings.Contains(t.text, "%")
		switch {
		case t.is("select"): // the conditions of a subquery are visited separately
			i = f.closingParenthesis(i, last)
			hasArguments = true // the subquery may have some
		case t.kind == symbol && wrongComparisons[t.text] != "":
			f.add(ChangedComparison, i, i, wrongComparisons[t.text], first, last)
		case t.is("not") && (f.token(i-1).is("is") || f.token(i+1).is("in", "like", "ilike", "exists", "between")) && i < last:
			f.add(ChangedComparison, i, i+1, f.token(i+1).text, first, last)
		case t.is("null") && f.token(i-1).is("is"), t.is("in", "like", "ilike", "exists", "between") && !f.token(i-1).is("not"):
			f.add(ChangedComparison, i, i, "NOT "+t.text, first, last)
		}
	}
	if end := f.tokens[last]; !complete || !endsOperand(end) || end.kind == unterminated || first == last {
		return
	}
	// To drop a condition is to make it always true beside AND, and always false beside OR.
	neutral, overruled := "1 = 1", "(%s OR 1 = 1)"
	if before, after := f.token(first-1), f.token(last+1); (before.is("or") || after.is("or")) && !before.is("and") && !after.is("and") {
		neutral, overruled = "1 = 0", "(%s AND 1 = 0)"
	}
	if text := f.text(first, last); hasArguments { // the placeholders must stay, or the program's arguments would not fit
		f.add(DroppedCondition, first, last, strings.Replace(overruled, "%s", text, 1), first, last)
	} else if text != neutral {
		f.add(DroppedCondition, first, last, neutral, first, last)
	}
}

// closingParenthesis returns the index of the parenthesis that closes the level that token i is in, or last if there
// is none before it.
func (f *faultFinder) closingParenthesis(i, last int) int {
	for depth := 0; i < last; i++ {
		if f.tokens[i].is("(") {
			depth++
		} else if f.tokens[i].is(")") {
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
func (f *faultFinder) swapColumns() {
	columns := findColumns(f.tokens)
	// start returns the first token of the column at token i, including its qualifier.
	start := func(i int) int {
		if i >= 2 && f.token(i-1).is(".") {
			return i - 2
		}
		return i
	}
	qualifier := func(i int) string { return f.sql[f.tokens[start(i)].start:f.tokens[i].start] }
	isListItem := func(i int) bool {
		next := f.token(i + 1)
		return f.token(start(i)-1).is(",", "(", "select", "distinct", "by", "returning") && (next.text == "" || next.is(",", ")", ";", "from", "limit"))
	}
	// startsPair reports whether columns[n] and columns[n+1] are neighbours in a list.
	startsPair := func(n int) bool {
		return n >= 0 && n+1 < len(columns) && start(columns[n+1]) == columns[n]+2 && f.token(columns[n]+1).is(",") &&
			isListItem(columns[n]) && isListItem(columns[n+1])
	}
	for n, i := range columns {
		if startsPair(n) {
			j := columns[n+1]
			separator := f.sql[f.tokens[i].end():f.tokens[start(j)].start]
			f.add(SwappedColumn, start(i), j, f.text(start(j), j)+separator+f.text(start(i), i), start(i), j)
			continue
		}
		if startsPair(n - 1) {
			continue
		}
		for _, j := range slices.Concat(columns[n+1:], columns[:n]) {
			if f.tokens[j].name() != f.tokens[i].name() && qualifier(j) == qualifier(i) {
				f.add(SwappedColumn, i, i, f.tokens[j].text, start(i), i)
				break
			}
		}
	}
}
