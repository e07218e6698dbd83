package std

import (
	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
)

// testNames tells the agent which test each goroutine belongs to, so that a match and an answer can name it.
var testNames = spec.Table{
	Files: []spec.File{{Package: "runtime", Folder: added, Name: "own_test_field.go"}},
	Hooks: []spec.Hook{
		{Package: "runtime", Struct: "g", Field: rt.TestField + " *rtsearch_runningTest"},
		{
			Package: "runtime", Func: "newproc1(_, parent)", At: spec.BeforeEach("newg.parentGoid ="),
			Do: spec.Action{Code: "newg." + rt.TestField + " = parent." + rt.TestField},
		},
		{Package: "testing", Func: "tRunner(t)", Do: followTest("t.name")},
		{Package: "testing", Func: "fRunner(f)", Do: followTest("f.name")},
		{Package: "testing", Func: "(b *B) runN()", Do: followTest("b.name")},
		{Package: "testing", Func: "runExample(eg)", Do: followTest("eg.Name")},
	},
}

// followTest returns an action that notes a test for as long as the hooked function
// runs. It leaves out the root of all tests, which has no name.
func followTest(name string) spec.Action {
	return spec.Action{If: name + ` != ""`, Code: "defer " + spec.Call(record.AddTest, spec.Call(rt.BeginTest, name)) + ".End()"}
}
