package sqltext

import (
	"slices"
	"strings"
)

// No list of keywords tells a column: "key", "year" and "first" are both. But operands and
// operators take turns. So a name is a column if it stands where an operand is due, in a clause that
// has expressions. That needs no grammar, and goes on after any fault in the text.

// A clause says what the names in it are.
type clause int

const (
	other       clause = iota // neither of the rest
	tables                    // and their aliases
	expressions               // columns
	results                   // columns, and the aliases of results
)

func set(words string) map[string]bool {
	all := make(map[string]bool)
	for w := range strings.FieldsSeq(words) {
		all[w] = true
	}
	return all
}

var (
	// These are never a bare name.
	startsExpressions = set("where having on by values limit using")
	startsTables      = set("from join into update table references")
	beforeOperand     = set("and or when then else case is in like ilike between distinct all any some exists both leading trailing for check default")
	afterOperand      = set("as collate over null true false end current_date current_time current_timestamp current_user localtime localtimestamp " +
		"union intersect except primary foreign unique constraint delete")

	// These are keywords where an operator is due, and may be names elsewhere.
	operators = set("offset regexp rlike glob match div mod xor escape to zone placing")
	// The first argument of these functions is a unit.
	takesUnit = set("extract timestampadd timestampdiff")
)

// A level is a statement, or what one pair of parentheses holds.
type level struct {
	clause   clause
	function string // whose arguments it holds
	item     int    // the first token of the present item of a list
	filters  bool   // the clause is a WHERE or an ON, which cannot see the aliases of its own results
	joins    bool   // it is an ON, after which a comma leads to the next table
	resumes  bool   // an operand is due after it, as after DISTINCT ON (a)
}

type finder struct {
	tokens  []token
	levels  []level
	due     bool           // an operand comes next
	found   []int          // the columns, among the tokens
	aliases map[string]int // the depth of each
	certain map[int]bool   // the columns that are no aliases, whatever their names
}

// findColumns returns the indexes of those among some tokens, which have no space or comment.
func findColumns(tokens []token) []int {
	f := &finder{tokens: tokens, levels: make([]level, 1), aliases: make(map[string]int), certain: make(map[int]bool)}
	for i, t := range tokens {
		switch {
		case t.kind == symbol:
			f.symbol(i)
		case !t.isName():
			f.due = false
		case t.kind == quoted || f.at(i-1).is(".") || f.at(i+1).is(".") || !f.keyword(i):
			f.name(i)
		}
	}
	return slices.DeleteFunc(f.found, func(i int) bool { return f.aliases[tokens[i].name()] > 0 && !f.certain[i] })
}

func (f *finder) at(i int) token {
	if i < 0 || i >= len(f.tokens) {
		return token{}
	}
	return f.tokens[i]
}

func (f *finder) level() *level { return &f.levels[len(f.levels)-1] }

func (f *finder) symbol(i int) {
	switch t := f.tokens[i]; {
	case t.is("(", "["):
		f.open(i)
	case t.is(")", "]"):
		if f.due = f.level().resumes; len(f.levels) > 1 {
			f.levels = f.levels[:len(f.levels)-1]
		}
	case t.is(";"):
		f.levels, f.due = make([]level, 1), false
	case t.is(","):
		f.level().item, f.due = i, true
		if f.level().joins {
			f.level().clause = tables
		}
	case t.is("*"): // all columns, or a product
		f.due = !f.due
	case t.is("::"):
		f.due = false
	case !t.is("."):
		f.due = true
	}
}

func (f *finder) open(i int) {
	before, inner := f.at(i-1), level{clause: min(f.level().clause, expressions), item: i, filters: f.level().filters}
	if before.isName() && !isReserved(before) && !before.is("index", "lateral") {
		if inner.function = before.name(); inner.clause == tables {
			inner.clause = expressions // the columns of a table, or the arguments of a function
		}
	}
	if inner.resumes = before.is("on") && f.at(i-2).is("distinct"); inner.resumes {
		f.level().clause = results
	}
	f.levels, f.due = append(f.levels, inner), !before.is("over") && !takesUnit[inner.function]
}

func isReserved(t token) bool {
	w := t.name()
	return t.kind == word && (startsExpressions[w] || startsTables[w] || beforeOperand[w] || afterOperand[w] || t.is("select", "returning", "set", "not", "with"))
}

// keyword takes a word as one, if it is.
func (f *finder) keyword(i int) bool {
	t, before, next, l := f.tokens[i], f.at(i-1), f.at(i+1), f.level()
	w := t.name()
	begin := func(c clause) {
		l.filters, l.joins = t.is("where", "on"), t.is("on") && l.clause == tables
		l.clause, l.item, f.due = c, i, true
	}
	switch {
	case t.is("select", "returning"):
		l.function = ""
		begin(results)
	case t.is("not"):
	case next.is("by"), t.is("unbounded", "current") && next.is("preceding", "following", "row"):
		f.due = false
	case t.is("from") && (l.function != "" || before.is("distinct")), t.is("values") && f.due && l.clause == expressions:
		f.due = true
	case t.is("update") && before.is("key"), t.is("set") && l.clause != other:
		begin(expressions)
	case t.is("copy") && (i == 0 || before.is(";")), t.is("using") && !next.is("("), t.is("with") && (i == 0 || before.is("(", ";", "as") || l.clause == other), startsTables[w]:
		begin(tables)
	case startsExpressions[w]:
		begin(expressions)
		f.due = !t.is("on") || !next.is("conflict", "duplicate", "constraint")
	case beforeOperand[w], operators[w] && !f.due:
		f.due = true
	case afterOperand[w]:
		f.due = false
	case f.due && t.is("interval", "binary", "array", "sql_calc_found_rows", "sql_no_cache") && (next.kind != symbol && !isReserved(next) || next.is("[", "*")):
	default:
		return false
	}
	return true
}

func (f *finder) name(i int) {
	t, next, l := f.tokens[i], f.at(i+1), f.level()
	switch {
	case next.is("."):
		return
	case l.clause < expressions || next.is("(") || next.kind == literal && t.kind == word: // as in DATE '2020-01-01'
	case f.due:
		depth := f.aliases[t.name()]
		f.found, f.certain[i] = append(f.found, i), f.at(i-1).is(".") || l.filters && 0 < depth && depth <= len(f.levels)
	case l.clause == results && !f.at(i-1).is("::", "over", "collate"):
		// With "sum(price) AS price", the name is still a column.
		from, _ := slices.BinarySearch(f.found, l.item)
		if !slices.ContainsFunc(f.found[from:], func(j int) bool { return f.tokens[j].name() == t.name() }) &&
			(f.at(i-1).is("as") || f.at(i-1).kind != literal && !f.at(i-2).is("::")) {
			f.aliases[t.name()] = len(f.levels)
		}
	}
	f.due = false
}
