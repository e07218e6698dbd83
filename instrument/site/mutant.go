package site

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"github.com/rtsearch/rtsearch/instrument/internal/splice"
	"github.com/rtsearch/rtsearch/internal/sqltext"
)

// An Operator is a kind of fault. docs/operators.md describes each.
type Operator string

// The operators of the platform.
const (
	RouteDropped        Operator = "route-dropped"
	RouteMisspelt       Operator = "route-misspelt"
	RouteHandler        Operator = "route-handler"
	WrongKey            Operator = "wrong-key"
	WrongText           Operator = "wrong-text"
	WrongTemplate       Operator = "wrong-template"
	SQLComparison                = Operator(sqltext.ChangedComparison)
	SQLColumn                    = Operator(sqltext.SwappedColumn)
	SQLCondition                 = Operator(sqltext.DroppedCondition)
	SQLInvalid                   = Operator(sqltext.Invalid)
	SQLArguments        Operator = "sql-arguments"
	CloseDropped        Operator = "close-dropped"
	CommitDropped       Operator = "commit-dropped"
	InvalidPath         Operator = "invalid-path"
	InvalidURL          Operator = "invalid-url"
	InvalidDate         Operator = "invalid-date"
	NilStream           Operator = "nil-stream"
	NilArgument         Operator = "nil-argument"
	NilCallback         Operator = "nil-callback"
	ChangedArgument     Operator = "changed-argument"
	BackendNil          Operator = "backend-nil"
	BackendFails        Operator = "backend-fails"
	BackendSlow         Operator = "backend-slow"
	HandlerSlow         Operator = "handler-slow"
	TimeoutLengthened   Operator = "timeout-lengthened"
	OversizedAllocation Operator = "oversized-allocation"
	ErrorSwallowed      Operator = "error-swallowed"
)

// The classic operators.
const (
	Condition        Operator = "condition"
	Negation         Operator = "negation"
	Boundary         Operator = "boundary"
	Arithmetic       Operator = "arithmetic"
	Logic            Operator = "logic"
	ReturnValue      Operator = "return-value"
	StatementRemoved Operator = "statement-removed"
)

// Operators lists them all. Of two that make the same edit, the earlier names it.
var Operators = []Operator{
	RouteDropped, RouteMisspelt, RouteHandler, WrongKey, WrongText, WrongTemplate,
	SQLComparison, SQLColumn, SQLCondition, SQLInvalid, SQLArguments, CloseDropped, CommitDropped,
	InvalidPath, InvalidURL, InvalidDate, NilStream, NilArgument, NilCallback, ChangedArgument,
	BackendNil, BackendFails, BackendSlow, HandlerSlow, TimeoutLengthened, OversizedAllocation, ErrorSwallowed,
	Condition, Negation, Boundary, Arithmetic, Logic, ReturnValue, StatementRemoved,
}

// A Mutant is a fault that has been compiled in, and is off unless its id is in the environment.
type Mutant struct {
	ID       string
	Operator Operator
	File     string
	Function string // or the variable that it initialises
	// The first edit is the fault. Any others only keep the file compiling, as by an import.
	Edits []Edit

	Detail string // for SQL, what becomes what
	SQL    string // the constant that it changes, if that is SQL

	// Statement is the one in [Package.Statements] that it is a part of, or -1 for the initialiser of a variable.
	Statement int
	// Unplanted says why it is not in the binary. It is empty if it is.
	Unplanted string
}

// MutantID returns the id of the mutant that some words describe.
func MutantID(words ...any) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%#v", words)))
}

// An Edit is a new text for a range of a file, in bytes.
type Edit struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// Compare orders edits by their places.
func (e Edit) Compare(other Edit) int { return cmp.Or(e.Start-other.Start, e.End-other.End) }

// Apply returns a copy of src with the edits, which must not overlap.
func Apply(src []byte, edits []Edit) []byte {
	var list splice.List
	for _, e := range edits {
		list.Replace(e.Start, e.End, e.Text)
	}
	return list.Apply(src)
}

// A Function is one with statements. It lets a result be kept for as long as the code that has run stays as it is.
type Function struct {
	Sum        [sha256.Size]byte // of its source, and of what the names of packages in that stand for
	First, End int               // its range of [Package.Statements]
}
