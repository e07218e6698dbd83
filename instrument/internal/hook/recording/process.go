package recording

import (
	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/std"
)

// unixProcess records the environment variables that are read.
var unixProcess = spec.Table{
	Systems: spec.Unix,
	Hooks: []spec.Hook{
		{Package: "syscall", Func: "Getenv()", At: spec.BeforeEach("for i :="), Do: whileRecording(spec.Call(record.AddVariable, "s"))},
		{Package: "syscall", Func: "Environ()", At: spec.BeforeEach("a = append(a,"), Do: whileRecording(spec.Call(record.AddVariable, "env"))},
	},
}

// windowsProcess does the same on Windows, and records what is written to the console without an os.File.
var windowsProcess = spec.Table{
	Systems: spec.Windows,
	Hooks: append(
		std.WindowsVariables(
			"record.VariableName(name).Done",
			whileRecording("for _, v := range variables { "+spec.Call(record.AddVariable, "v")+" }"),
		),
		std.ConsoleWrites(addWritten(std.ConsoleStream, description(record.Console), std.ConsoleText)),
	),
}
