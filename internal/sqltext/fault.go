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

// A faultFinder collects the faults of one SQL text.
// Its methods take indexes of tokens, and their ranges include the last token.
type faultFinder struct {
	sql    string
	tokens []token
	faults []Fault
}

// clauseKeywords lists the keywords with which a fragment of a command can start a clause.
var clauseKeywords = strings.Fields("where set order group having from join left inner limit values on")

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
	case !first.is(clauseKeywords...):
		// A fragment that starts with no clause is treated as a condition.
		f.tokens = slices.Insert(f.tokens, 0, token{kind: word, text: "where"})
	}
	for i, t := range f.tokens {
		// ON starts no condition in ON CONFLICT, ON DUPLICATE KEY or DISTINCT ON (a).
		startsJoinCondition := t.is("on") && !f.token(i+1).is("conflict", "duplicate", "(")
		if t.is("where", "having") || startsJoinCondition {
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
var endsConditions = wordSet(`where group order having limit offset union intersect except returning
	join left right inner full cross window for do on fetch`)

// endsClause reports whether a clause of conditions ends just before token i, which is not nested in that clause.
func (f *faultFinder) endsClause(i int) bool {
	t := f.token(i)
	if i == len(f.tokens) || t.is(")", ";", ",") {
		return true
	}
	// The word is no keyword if it names a function or a table, as in left(a, 1).
	return t.kind == word && endsConditions[t.name()] && !f.token(i+1).is("(", ".")
}

// visitConditions splits the clause that begins at start into the conditions that AND and OR join,
// and adds the faults of each.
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
		case f.endsClause(i):
			f.visitCondition(start, i-1, depth == 0 && !inBetween)
			return
		}
	}
}

// wrongComparisons maps each comparison operator to the operator that a fault puts in its place.
var wrongComparisons = map[string]string{
	"=":  "<>",
	"==": "<>",
	"<>": "=",
	"!=": "=",
	"<":  "<=",
	"<=": "<",
	">":  ">=",
	">=": ">",
}

// isComparison reports whether t is a comparison operator such as = or <.
func (t token) isComparison() bool { return t.kind == symbol && wrongComparisons[t.text] != "" }

// isNegatable reports whether t is an operator that NOT can precede, as in NOT IN.
func (t token) isNegatable() bool { return t.is("in", "like", "ilike", "exists", "between") }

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
		if t.is("select") { // the conditions of a subquery are visited separately
			i = f.closingParenthesis(i, last)
			hasArguments = true // the subquery may have some
			continue
		}
		if t.kind == parameter || t.kind == variable || strings.Contains(t.text, "%") {
			hasArguments = true
		}
		f.changeComparison(i, first, last)
	}
	end := f.tokens[last]
	if complete && first < last && endsOperand(end) && end.kind != unterminated {
		f.dropCondition(first, last, hasArguments)
	}
}

// changeComparison adds a fault that changes token i, if that token is part of a comparison.
// The condition that holds the token reaches from first to last.
func (f *faultFinder) changeComparison(i, first, last int) {
	t, before, next := f.tokens[i], f.token(i-1), f.token(i+1)
	switch {
	case t.isComparison():
		f.add(ChangedComparison, i, i, wrongComparisons[t.text], first, last)
	case t.is("not") && i < last && (before.is("is") || next.isNegatable()): // IS NOT NULL and NOT IN lose the NOT
		f.add(ChangedComparison, i, i+1, next.text, first, last)
	case t.is("null") && before.is("is"), t.isNegatable() && !before.is("not"): // IS NULL and IN gain a NOT
		f.add(ChangedComparison, i, i, "NOT "+t.text, first, last)
	}
}

// dropCondition adds a fault that makes a condition always true beside AND, and always false beside OR.
// The placeholders must stay, or the program's arguments would not fit. So "a = 1" becomes "1 = 1",
// but "a = ?" becomes "(a = ? OR 1 = 1)".
func (f *faultFinder) dropCondition(first, last int, hasArguments bool) {
	before, after := f.token(first-1), f.token(last+1)
	besideOr := before.is("or") || after.is("or")
	besideAnd := before.is("and") || after.is("and")
	neutral, overrule := "1 = 1", " OR "
	if besideOr && !besideAnd {
		neutral, overrule = "1 = 0", " AND "
	}
	text := f.text(first, last)
	if hasArguments {
		f.add(DroppedCondition, first, last, "("+text+overrule+neutral+")", first, last)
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
	for n, column := range columns {
		switch {
		case n+1 < len(columns) && f.areNeighbours(column, columns[n+1]):
			f.swapNeighbours(column, columns[n+1])
		case n > 0 && f.areNeighbours(columns[n-1], column):
			// The column has been swapped with the previous column.
		default:
			f.replaceColumn(column, slices.Concat(columns[n+1:], columns[:n]))
		}
	}
}

// swapNeighbours adds a fault that swaps two columns with their qualifiers: "t.a, u.b" becomes "u.b, t.a".
func (f *faultFinder) swapNeighbours(left, right int) {
	leftStart, rightStart := f.columnStart(left), f.columnStart(right)
	separator := f.sql[f.tokens[left].end():f.tokens[rightStart].start]
	swapped := f.text(rightStart, right) + separator + f.text(leftStart, left)
	f.add(SwappedColumn, leftStart, right, swapped, leftStart, right)
}

// replaceColumn adds a fault that replaces a column by the first candidate with another name and the same qualifier.
func (f *faultFinder) replaceColumn(column int, candidates []int) {
	for _, other := range candidates {
		if f.tokens[other].name() != f.tokens[column].name() && f.qualifier(other) == f.qualifier(column) {
			f.add(SwappedColumn, column, column, f.tokens[other].text, f.columnStart(column), column)
			return
		}
	}
}

// columnStart returns the index of the first token of a column, including its qualifier.
func (f *faultFinder) columnStart(column int) int {
	if column >= 2 && f.token(column-1).is(".") {
		return column - 2
	}
	return column
}

// qualifier returns the text that names the table of a column, such as the "t." of t.a, or "".
func (f *faultFinder) qualifier(column int) string {
	return f.sql[f.tokens[f.columnStart(column)].start:f.tokens[column].start]
}

// areNeighbours reports whether two columns are items of a list, with only a comma between them.
func (f *faultFinder) areNeighbours(left, right int) bool {
	adjacent := f.token(left+1).is(",") && f.columnStart(right) == left+2
	return adjacent && f.isListItem(left) && f.isListItem(right)
}

// isListItem reports whether a column is a whole item of a list, as a is in "SELECT a, b + 1" and b is not.
func (f *faultFinder) isListItem(column int) bool {
	before, next := f.token(f.columnStart(column)-1), f.token(column+1)
	startsItem := before.is(",", "(", "select", "distinct", "by", "returning")
	endsItem := next.text == "" || next.is(",", ")", ";", "from", "limit")
	return startsItem && endsItem
}
