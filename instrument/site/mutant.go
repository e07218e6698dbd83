package site

import (
	"cmp"
	"crypto/sha256"

	"github.com/rtsearch/rtsearch/instrument/internal/splice"
	"github.com/rtsearch/rtsearch/internal/sqltext"
)

// An Operator is a kind of fault. docs/operators.md describes each.
type Operator string

// The operators that imitate mistakes in the use of a platform: its routes, keys, SQL, files and backends.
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

// The operators of classic mutation testing.
const (
	Condition        Operator = "condition"
	Negation         Operator = "negation"
	Boundary         Operator = "boundary"
	Arithmetic       Operator = "arithmetic"
	Logic            Operator = "logic"
	ReturnValue      Operator = "return-value"
	StatementRemoved Operator = "statement-removed"
)

// Operators lists all operators. If two of them make the same edit, the mutant belongs to the earlier one.
var Operators = []Operator{
	RouteDropped, RouteMisspelt, RouteHandler, WrongKey, WrongText, WrongTemplate,
	SQLComparison, SQLColumn, SQLCondition, SQLInvalid, SQLArguments, CloseDropped, CommitDropped,
	InvalidPath, InvalidURL, InvalidDate, NilStream, NilArgument, NilCallback, ChangedArgument,
	BackendNil, BackendFails, BackendSlow, HandlerSlow, TimeoutLengthened, OversizedAllocation, ErrorSwallowed,
	Condition, Negation, Boundary, Arithmetic, Logic, ReturnValue, StatementRemoved,
}

// A Mutant is a deliberate fault that is compiled into a program.
// It has no effect unless the program's environment names its id.
type Mutant struct {
	ID       string
	Operator Operator
	File     string
	Function string // the function that holds the fault, or the variable whose initialiser holds it
	// Edits would put the fault into the source. The first edit is the fault
	// itself. Any others only keep the file compiling, as by adding an import.
	Edits []Edit

	Detail string // for a fault in SQL, which part becomes what
	SQL    string // for a fault in SQL, the constant that is changed

	// Statement is the index in [Package.Statements] of the statement
	// that holds the fault, or -1 in the initialiser of a package-level variable.
	Statement int
	// LeftOut says why the mutant is left out of the binary. It is empty if the mutant is compiled in.
	LeftOut string
}

// An Edit replaces the bytes of a file from the offset Start up to the offset End.
type Edit struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// Compare orders edits by their starts, and then by their ends.
func (e Edit) Compare(other Edit) int { return cmp.Or(e.Start-other.Start, e.End-other.End) }

// Apply returns a copy of src with the edits, which must not overlap.
func Apply(src []byte, edits []Edit) []byte {
	var list splice.List
	for _, e := range edits {
		list.Replace(e.Start, e.End, e.Text)
	}
	return list.Apply(src)
}

// A Function is a function whose statements have probes. Its checksum lets
// the result of a test be reused for as long as the code that the test has run stays the same.
type Function struct {
	Sum        [sha256.Size]byte // of the function's source, and of the paths of the packages that it names
	First, End int               // the function's statements are [Package.Statements][First:End]
}
