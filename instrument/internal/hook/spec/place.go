package spec

// A Place says where in a function a hook's code goes.
type Place struct {
	Kind PlaceKind
	Text string // the argument of [BeforeCall], [BeforeEach] or [AroundCall]
}

// A PlaceKind is a way to find a [Place].
type PlaceKind int

// The kinds of place. Each but KindStart is described at the variable or function that makes such a place.
const (
	KindStart PlaceKind = iota // before the function's first statement
	KindEnd
	KindBeforeCall
	KindBeforeEach
	KindResults
	KindAroundCall
	KindFinalReturn
)

// End is the place after a function's last statement. An earlier return statement skips the hook.
var End = Place{Kind: KindEnd}

// FinalReturn is the place before the return statement that ends a function. If that statement returns variables,
// the results in [Hook.Func] stand for them, so the hook can use results that the library has not named.
var FinalReturn = Place{Kind: KindFinalReturn}

// Results is the place around the results of each return statement. The hook's [Action.Code] must be an
// expression for a function that takes the results and returns them, and [Action.If] must be empty.
var Results = Place{Kind: KindResults}

// BeforeCall returns the place before the first top-level statement that contains a call of the given
// function. The function is spelled as in the library's source, such as "l.out.Write".
func BeforeCall(function string) Place { return Place{Kind: KindBeforeCall, Text: function} }

// BeforeEach returns the places before all statements, at any depth, whose source starts with prefix.
func BeforeEach(prefix string) Place { return Place{Kind: KindBeforeEach, Text: prefix} }

// AroundCall returns the places around all calls of the given function, which is spelled as for [BeforeCall].
// The action is like one for [Results]: it takes the call's result, and returns it.
func AroundCall(function string) Place { return Place{Kind: KindAroundCall, Text: function} }
