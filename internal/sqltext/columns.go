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
	beforeOperand     = wordSet(`and or when then else case is in like ilike between distinct all any some exists
		both leading trailing for check default`)
	afterOperand = wordSet(`as collate over null true false end
		current_date current_time current_timestamp current_user localtime localtimestamp
		union intersect except primary foreign unique constraint delete`)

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
	f := &columnFinder{
		tokens:     tokens,
		levels:     make([]level, 1),
		aliasDepth: make(map[string]int),
		notAlias:   make(map[int]bool),
	}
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
	isAlias := func(i int) bool { return f.aliasDepth[tokens[i].name()] > 0 && !f.notAlias[i] }
	return slices.DeleteFunc(f.columns, isAlias)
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
		f.levels = make([]level, 1)
		f.wantOperand = false
	case t.is(","):
		f.level().itemStart = i
		f.wantOperand = true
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
	if t.kind != word {
		return false
	}
	name := t.name()
	return startsExpressions[name] || startsTables[name] || beforeOperand[name] || afterOperand[name] ||
		t.is("select", "returning", "set", "not", "with")
}

// visitKeyword reports whether a word is a keyword where it stands, and if so updates the state.
// The order of the cases matters: special uses of a word come before its usual meaning.
func (f *columnFinder) visitKeyword(i int) bool {
	t, before, next := f.tokens[i], f.token(i-1), f.token(i+1)
	name := t.name()
	current := f.level()
	switch {
	case t.is("select", "returning"):
		current.function = ""
		f.beginClause(resultClause, i)
	case t.is("not"):
		// NOT may precede an operand or an operator, so it changes nothing.
	case next.is("by"): // as in ORDER BY
		f.wantOperand = false
	case t.is("unbounded", "current") && next.is("preceding", "following", "row"): // the frame of a window
		f.wantOperand = false
	case f.continuesExpression(i):
		f.wantOperand = true
	case t.is("update") && before.is("key"): // ON DUPLICATE KEY UPDATE a = 1
		f.beginClause(expressionClause, i)
	case t.is("set") && current.clause != otherClause: // UPDATE t SET a = 1, but not SET search_path = app
		f.beginClause(expressionClause, i)
	case startsTables[name] || f.startsTablesHere(i):
		f.beginClause(tableClause, i)
	case startsExpressions[name]:
		f.beginClause(expressionClause, i)
		if t.is("on") && next.is("conflict", "duplicate", "constraint") {
			f.wantOperand = false
		}
	case beforeOperand[name], wordOperators[name] && !f.wantOperand:
		f.wantOperand = true
	case afterOperand[name]:
		f.wantOperand = false
	case f.wantOperand && isOperandPrefix(t, next):
		// The operand is still to come.
	default:
		return false
	}
	return true
}

// beginClause starts a clause of the innermost level at the keyword i.
func (f *columnFinder) beginClause(c clause, i int) {
	keyword := f.tokens[i]
	current := f.level()
	current.isFilter = keyword.is("where", "on")
	current.isJoinCondition = keyword.is("on") && current.clause == tableClause
	current.clause = c
	current.itemStart = i
	f.wantOperand = true
}

// continuesExpression reports whether word i is a FROM or a VALUES that is part of an expression, and so starts
// no clause.
func (f *columnFinder) continuesExpression(i int) bool {
	switch t := f.tokens[i]; {
	case t.is("from"): // extract(year FROM a), or a IS DISTINCT FROM b
		return f.level().function != "" || f.token(i-1).is("distinct")
	case t.is("values"): // MySQL's b = VALUES(a)
		return f.wantOperand && f.level().clause == expressionClause
	}
	return false
}

// startsTablesHere reports whether word i starts a clause of tables, for the words that do so only in some places.
func (f *columnFinder) startsTablesHere(i int) bool {
	before := f.token(i - 1)
	startsCommand := i == 0 || before.is(";")
	switch t := f.tokens[i]; {
	case t.is("copy"): // COPY t FROM STDIN, but not SELECT copy
		return startsCommand
	case t.is("using"): // DELETE FROM t USING u, but not JOIN u USING (a)
		return !f.token(i + 1).is("(")
	case t.is("with"): // WITH t AS (...), but not a::timestamp with time zone
		return startsCommand || before.is("(", "as") || f.level().clause == otherClause
	}
	return false
}

// isOperandPrefix reports whether t only introduces an operand that starts at next, as in INTERVAL n DAY or
// ARRAY[a]. In "SELECT interval FROM t", the same word is a column.
func isOperandPrefix(t, next token) bool {
	if !t.is("interval", "binary", "array", "sql_calc_found_rows", "sql_no_cache") {
		return false
	}
	if next.kind == symbol {
		return next.is("[", "*")
	}
	return !isReserved(next)
}

// visitName records a name as a column or as the alias of a result, if it is either.
func (f *columnFinder) visitName(i int) {
	t, before, next := f.tokens[i], f.token(i-1), f.token(i+1)
	if next.is(".") {
		return // the name of a table or a schema
	}
	current := f.level()
	isFunction := next.is("(")
	isLiteralType := t.kind == word && next.kind == literal // as in DATE '2020-01-01'
	switch {
	case current.clause < expressionClause || isFunction || isLiteralType:
		// The name is neither a column nor the alias of a result.
	case f.wantOperand:
		f.columns = append(f.columns, i)
		// In "SELECT x AS a FROM t WHERE a = 1", the second a is a column, because WHERE cannot see the alias.
		depth := f.aliasDepth[t.name()]
		aliasIsHidden := current.isFilter && 0 < depth && depth <= len(f.levels)
		f.notAlias[i] = before.is(".") || aliasIsHidden
	case current.clause == resultClause && f.definesAlias(i):
		f.aliasDepth[t.name()] = len(f.levels)
	}
	f.wantOperand = false
}

// definesAlias reports whether name i, which follows an operand in a list of results, is the alias of that result.
func (f *columnFinder) definesAlias(i int) bool {
	before := f.token(i - 1)
	if before.is("::", "over", "collate") {
		return false // the name of a type, a window or a collation
	}
	// With "sum(price) AS price", later mentions of the name still count as the column.
	name := f.tokens[i].name()
	firstInItem, _ := slices.BinarySearch(f.columns, f.level().itemStart)
	for _, column := range f.columns[firstInItem:] {
		if f.tokens[column].name() == name {
			return false
		}
	}
	if before.is("as") {
		return true
	}
	// Without AS, the name may be a unit, as in INTERVAL '1' DAY, or the rest of a type, as in a::double precision.
	return before.kind != literal && !f.token(i-2).is("::")
}
