// Package external has the hooks on external calls, which are a program's queries of
// a database, its HTTP requests, and the files that it opens.
//
// A function that makes such a call gets three hooks. In every build, one shows the call's text to a search, and one
// adds the call to the record of the run. In a build that records tests, the third credits the call to the current test.
//
// This file turns the description of a call into those hooks, and std.go describes the calls of the standard library.
package external

import (
	"cmp"
	"embed"
	"fmt"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/cover"
	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

//go:embed added
var added embed.FS

// A Call describes a function that makes an external call. Text and the fields
// after it are Go source, which is evaluated at the start of the function.
type Call struct {
	Func    string // as in [spec.Hook]
	Backend rt.Backend

	Text    string // a string that describes the call, such as its SQL
	Prepare string // statements that declare what Text needs, each with a semicolon after it; optional
	If      string // a condition without which the function makes no call; optional

	// These fields are only for the backend rt.Database.
	Arguments string // a []any with the arguments of the SQL; empty if the function takes none
	Driver    string // a value whose type is declared in the package of the database's driver
}

// TablesFor returns the hooks for the external calls of one package, and the file that they need.
func TablesFor(pkg string, calls []Call) []spec.Table {
	always := spec.Table{}
	tests := spec.Table{Set: site.CoverHooks}
	for _, c := range calls {
		always.Hooks = append(always.Hooks,
			spec.Hook{Package: pkg, Func: c.Func, Do: c.show()}, spec.Hook{Package: pkg, Func: c.Func, Do: c.record()})
		tests.Hooks = append(tests.Hooks, spec.Hook{Package: pkg, Func: c.Func, Do: c.credit()})
		if c.Backend == rt.Database {
			always.Files = []spec.File{{Package: pkg, Folder: added, Name: "external_details.go"}}
		}
	}
	return []spec.Table{always, tests}
}

// show returns the action that shows the call's text to a search.
// The hooks on connections see a query or a request again, so these can match only in a search that names a line.
func (c Call) show() spec.Action {
	gate := spec.Call(agent.SearchingCalls)
	if c.Backend == rt.FileSystem {
		gate = spec.Call(agent.Searching)
	}
	return c.action(gate, spec.Call(agent.Hook.ExternalCall, agent.Writes, c.Text))
}

// record returns the action that adds the call to the record of the run.
func (c Call) record() spec.Action {
	details := `""`
	if c.Backend == rt.Database {
		details = c.details(0) // a pointer or a map may be guarded by a lock that only its own methods take
	}
	return c.action(spec.Call(record.On)+" && "+spec.Call(record.CallDue), spec.Call(record.AddCall, c.Backend, c.Text, details))
}

// credit returns the action that records the call for the current test.
func (c Call) credit() spec.Action {
	count, details := "0", "nil"
	if c.Backend == rt.Database {
		details = "func() string { return " + c.details(3) + " }"
	}
	if c.Arguments != "" {
		count = "len(" + c.Arguments + ")"
	}
	return c.action(spec.Call(cover.RecordingCalls), spec.Call(cover.RecordCall, c.Backend, c.Text, count, details))
}

// details returns code that describes the driver and the arguments of a query. It follows
// at most depth levels of pointers and members.
func (c Call) details(depth int) string {
	return fmt.Sprintf("rtsearch_details(%s, %s, %d)", c.Driver, cmp.Or(c.Arguments, "nil"), depth)
}

// action returns an action that runs code, after c.Prepare, if both the gate and c.If hold.
func (c Call) action(gate, code string) spec.Action {
	a := spec.Action{If: gate, Code: c.Prepare + code}
	if c.If != "" {
		return a.And(c.If)
	}
	return a
}
