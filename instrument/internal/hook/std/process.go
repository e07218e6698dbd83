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

// console shows the search what a program writes to a console of Windows without an os.File, as tcell does.
var console = spec.Table{
	Systems: spec.Windows,
	Files:   []spec.File{{Package: "syscall", Folder: added, Name: "console_windows.go"}},
	Hooks:   []spec.Hook{ConsoleWrites(showWrite(streamOf(ConsoleStream), ConsoleText))},
}

// ConsoleWrites returns a hook on the function that writes to a console of Windows.
func ConsoleWrites(do spec.Action) spec.Hook {
	return spec.Hook{Package: "syscall", Func: "WriteConsole(_, buffer, length)", Do: do}
}

// The action of [ConsoleWrites] can use these expressions.
const (
	ConsoleStream = "&rtsearch_console"
	ConsoleText   = "rtsearch_consoleText(buffer, length)"
)

// unixEnvironment shows the search the environment variables that are read.
var unixEnvironment = spec.Table{
	Systems: spec.Unix,
	Hooks: []spec.Hook{
		{Package: "syscall", Func: "Getenv()", At: spec.BeforeEach("for i :="), Do: showVariable("s")},
		{Package: "syscall", Func: "Environ()", At: spec.BeforeEach("a = append(a,"), Do: showVariable("env")},
	},
}

// windowsEnvironment does the same on Windows.
var windowsEnvironment = spec.Table{
	Systems: spec.Windows,
	Hooks: WindowsVariables(
		spec.Call(agent.Hook.Lookup, agent.Reads, "name")+".Done",
		whileSearching("for _, v := range variables { "+spec.Call(agent.Hook.Variable, agent.Reads, "v")+" }"),
	),
}

// WindowsVariables returns the hooks on the functions that read the environment on Windows. The value of the variable
// called name passes through the function one. The action all can use variables, which is a list of "NAME=value".
func WindowsVariables(one string, all spec.Action) []spec.Hook {
	return []spec.Hook{
		{Package: "syscall", Func: "Getenv(name)", At: spec.AroundCall("UTF16ToString"), Do: always(one)},
		{Package: "syscall", Func: "Environ() (variables)", At: spec.FinalReturn, Do: all},
	}
}

func showVariable(variable string) spec.Action {
	return whileSearching(spec.Call(agent.Hook.Variable, agent.Reads, variable))
}
