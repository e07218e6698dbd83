package std

import (
	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
)

// printing shows the search the output of the builtins print and println.
var printing = spec.Table{
	Hooks: []spec.Hook{
		{
			Package: "runtime", Func: "gwrite(b)", At: spec.BeforeEach("writeErr(b)"),
			Do: whileSearching(spec.Call(agent.AddPrinted, "b")).And("rtsearch_isOrdinary(gp) && gp.m.printlock > 0"),
		},
		{
			Package: "runtime", Func: "printunlock()", At: spec.BeforeEach("unlock(&debuglock)"),
			Do: spec.Action{
				If:   "printed := " + spec.Call(agent.TakePrinted) + "; printed != 0",
				Code: "unlock(&debuglock); " + spec.Call(agent.Hook.Printed, agent.Writes, "printed", "rtsearch_mayRunGo()") + "; return",
			},
		},
	},
}

// environment shows the search the environment variables that are read.
var environment = spec.Table{
	Systems: spec.Unix,
	Hooks: []spec.Hook{
		{Package: "syscall", Func: "Getenv()", At: spec.BeforeEach("for i :="), Do: showVariable("s")},
		{Package: "syscall", Func: "Environ()", At: spec.BeforeEach("a = append(a,"), Do: showVariable("env")},
	},
}

func showVariable(variable string) spec.Action {
	return whileSearching(spec.Call(agent.Hook.Variable, agent.Reads, variable))
}
