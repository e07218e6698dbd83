package sqltext

import (
	"slices"
	"strings"
)

// A list of keywords cannot identify columns, because words such as "key" and "year" are both keywords and columns.
// But operands and operators alternate. So a name is a column if it stands where an operand is expected,
// in a clause that holds expressions. This rule needs no grammar, and recovers from any syntax error.

// A clause classifies a part of a command by what the names in that part refer to.
// The order of the constants matters: columns occur only from expressionClause on.
type clause int

const (
	otherClause      clause = iota // names are neither tables nor columns
	tableClause                    // names are tables and their aliases, as after FROM
	expressionClause               // names are columns, as after WHERE
	resultClause                   // names are columns and the aliases of results, as after SELECT
)

// wordSet returns the set of the words in a space-separated list.
func wordSet(words string) map[string]bool {
	all := make(map[string]bool)
	for w := range strings.FieldsSeq(words) {
		all[w] = true
	}
	return all
}

var (
	// These keywords are reserved, so they are never an unquoted name. They are grouped by what follows them:
	// a clause of expressions, a clause of tables, an operand, or no operand.
	startsExpressions = wordSet("where having on by values limit using")
	startsTables      = wordSet("from join into update table references")
	beforeOperand     = wordSet("and or when then else case is in like ilike between distinct all any some exists both leading trailing for check default")
	afterOperand      = wordSet("as collate over null true false end current_date current_time current_timestamp current_user localtime localtimestamp " +
		"union intersect except primary foreign unique constraint delete")

	// These words are keywords where an operator is expected, and may be names elsewhere.
	wordOperators = wordSet("offset regexp rlike glob match div mod xor escape to zone placing")
	// The first argument of these functions is a unit of time, not a column.
	takesUnit = wordSet("extract timestampadd timestampdiff")
)

// A level is the state of one level of nesting: a statement, or the contents of a pair of parentheses or brackets.
type level struct {
	clause           clause
	function         string // the function whose arguments the level holds, if any
	itemStart        int    // the index of the comma, keyword or parenthesis before the current item of a list
	isFilter         bool   // the clause is a WHERE or an ON, which cannot refer to the aliases of its own SELECT
	isJoinCondition  bool   // the clause is the ON of a join, after which a comma leads to the next table
	wantOperandAfter bool   // an operand is expected after the closing parenthesis, as after DISTINCT ON (a)
}

// A columnFinder holds the state of [findColumns]. Its methods take the index of a token.
type columnFinder struct {
	tokens      []token
	levels      []level        // the open levels, outermost first
	wantOperand bool           // an operand is expected next
	columns     []int          // the indexes of the names that are columns, unless they turn out to be aliases
	aliasDepth  map[string]int // for each alias of a result, the number of levels open where it is defined
	notAlias    map[int]bool   // true for the indexes in columns that are columns even if an alias has the same name
}

// findColumns returns the indexes of the tokens that name columns. The tokens must not include spaces or comments.
func findColumns(tokens []token) []int {
	f := &columnFinder{tokens: tokens, levels: make([]level, 1), aliasDepth: make(map[string]int), notAlias: make(map[int]bool)}
	for i, t := range tokens {
		switch {
		case t.kind == symbol:
			f.visitSymbol(i)
		case !t.isName():
			f.wantOperand = false
		case t.kind == quotedName || f.token(i-1).is(".") || f.token(i+1).is("."):
			f.visitName(i)
		default:
			isKeyword := f.visitKeyword(i)
			if !isKeyword {
				f.visitName(i)
			}
		}
	}
	return slices.DeleteFunc(f.columns, func(i int) bool { return f.aliasDepth[tokens[i].name()] > 0 && !f.notAlias[i] })
}

// token returns the token at index i, or the zero token if i is out of range.
func (f *columnFinder) token(i int) token { return tokenAt(f.tokens, i) }

// level returns the innermost open level.
func (f *columnFinder) level() *level { return &f.levels[len(f.levels)-1] }

// visitSymbol updates the state for an operator or a punctuation mark.
func (f *columnFinder) visitSymbol(i int) {
	switch t := f.tokens[i]; {
	case t.is("(", "["):
		f.openLevel(i)
	case t.is(")", "]"):
		f.wantOperand = f.level().wantOperandAfter
		if len(f.levels) > 1 {
			f.levels = f.levels[:len(f.levels)-1]
		}
	case t.is(";"):
		f.levels, f.wantOperand = make([]level, 1), false
	case t.is(","):
		f.level().itemStart, f.wantOperand = i, true
		if f.level().isJoinCondition {
			f.level().clause = tableClause
		}
	case t.is("*"): // an operand that means all columns, or else a multiplication
		f.wantOperand = !f.wantOperand
	case t.is("::"): // a type follows
		f.wantOperand = false
	case !t.is("."):
		f.wantOperand = true
	}
}

// openLevel starts a new level at an opening parenthesis or bracket.
func (f *columnFinder) openLevel(i int) {
	before := f.token(i - 1)
	inner := level{clause: min(f.level().clause, expressionClause), itemStart: i, isFilter: f.level().isFilter}
	if before.isName() && !isReserved(before) && !before.is("index", "lateral") {
		inner.function = before.name()
		if inner.clause == tableClause {
			inner.clause = expressionClause // the columns of a table, or the arguments of a function
		}
	}
	inner.wantOperandAfter = before.is("on") && f.token(i-2).is("distinct")
	if inner.wantOperandAfter {
		f.level().clause = resultClause
	}
	f.levels = append(f.levels, inner)
	f.wantOperand = !before.is("over") && !takesUnit[inner.function]
}

// isReserved reports whether t is a keyword that cannot be an unquoted name.
func isReserved(t token) bool {
	w := t.name()
	return t.kind == word && (startsExpressions[w] || startsTables[w] || beforeOperand[w] || afterOperand[w] || t.is("select", "returning", "set", "not", "with"))
}

// visitKeyword reports whether a word is a keyword where it stands, and if so updates the state.
func (f *columnFinder) visitKeyword(i int) bool {
	t, before, next, l := f.tokens[i], f.token(i-1), f.token(i+1), f.level()
	w := t.name()
	beginClause := func(c clause) {
		l.isFilter = t.is("where", "on")
		l.isJoinCondition = t.is("on") && l.clause == tableClause
		l.clause, l.itemStart, f.wantOperand = c, i, true
	}
	switch {
	case t.is("select", "returning"):
		l.function = ""
		beginClause(resultClause)
	case t.is("not"): // it may precede an operand or an operator, so it changes nothing
	case next.is("by"), t.is("unbounded", "current") && next.is("preceding", "following", "row"):
		f.wantOperand = false
	case t.is("from") && (l.function != "" || before.is("distinct")), t.is("values") && f.wantOperand && l.clause == expressionClause:
		// As in extract(year FROM a), IS DISTINCT FROM a, or MySQL's b = VALUES(a). No clause starts here.
		f.wantOperand = true
	case t.is("update") && before.is("key"), t.is("set") && l.clause != otherClause:
		beginClause(expressionClause)
	case t.is("copy") && (i == 0 || before.is(";")), t.is("using") && !next.is("("), t.is("with") && (i == 0 || before.is("(", ";", "as") || l.clause == otherClause), startsTables[w]:
		beginClause(tableClause)
	case startsExpressions[w]:
		beginClause(expressionClause)
		f.wantOperand = !t.is("on") || !next.is("conflict", "duplicate", "constraint")
	case beforeOperand[w], wordOperators[w] && !f.wantOperand:
		f.wantOperand = true
	case afterOperand[w]:
		f.wantOperand = false
	case f.wantOperand && t.is("interval", "binary", "array", "sql_calc_found_rows", "sql_no_cache") && (next.kind != symbol && !isReserved(next) || next.is("[", "*")):
		// The word is a prefix, and the operand is still to come.
	default:
		return false
	}
	return true
}

// visitName records a name as a column or as the alias of a result, if it is either.
func (f *columnFinder) visitName(i int) {
	t, next, l := f.tokens[i], f.token(i+1), f.level()
	switch {
	case next.is("."): // the name of a table or a schema
		return
	case l.clause < expressionClause || next.is("(") || next.kind == literal && t.kind == word:
		// The name is not a column here. It may be a table, a function, or a type as in DATE '2020-01-01'.
	case f.wantOperand:
		depth := f.aliasDepth[t.name()]
		f.columns = append(f.columns, i)
		f.notAlias[i] = f.token(i-1).is(".") || l.isFilter && 0 < depth && depth <= len(f.levels)
	case l.clause == resultClause && !f.token(i-1).is("::", "over", "collate"):
		// A name that follows a result is its alias. But with "sum(price) AS price", the name is still a column.
		from, _ := slices.BinarySearch(f.columns, l.itemStart)
		if !slices.ContainsFunc(f.columns[from:], func(j int) bool { return f.tokens[j].name() == t.name() }) &&
			(f.token(i-1).is("as") || f.token(i-1).kind != literal && !f.token(i-2).is("::")) {
			f.aliasDepth[t.name()] = len(f.levels)
		}
	}
	f.wantOperand = false
}
