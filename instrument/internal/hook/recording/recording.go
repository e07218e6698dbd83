// Package recording has the hooks that add to the record of a run. Every build gets them, and each costs
// one comparison unless the process has joined a record. Package external records queries, requests and opened files.
//
// This file has the hooks on the runtime and on errors, text.go has those on texts, and process.go those on the environment.
package recording

import (
	"embed"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
)

//go:embed added
var added embed.FS

// Tables lists the hooks and the files of this package.
var Tables = []spec.Table{
	join, inRuntime, errorTexts, formatting, templates, unixProcess, windowsProcess, files, network, requests, accepting,
}

// whileRecording returns an action that runs code only if the process has joined a record.
func whileRecording(code string) spec.Action {
	return spec.Action{If: spec.Call(record.On), Code: code}
}

// join starts the recording, on the systems where a program can share a file with rtsearch.
var join = spec.Table{
	Systems: spec.Mapping,
	Files:   []spec.File{{Package: "runtime", Folder: added, Name: "record_join.go"}},
}

var inRuntime = spec.Table{
	Files: []spec.File{{Package: "runtime", Folder: added, Name: "record_runtime.go"}},
	Hooks: []spec.Hook{
		{Package: "runtime", Struct: "g", Field: "rtsearch_record rtsearch_goroutineRecord"},
		// A timer starts its goroutine from a system stack, which says nothing of the program.
		{Package: "runtime", Func: "newproc()", Do: whileRecording(spec.Call(record.Starting)).And("getg() == getg().m.curg")},
		{
			Package: "runtime", Func: "newproc1(_, parent)", At: spec.BeforeEach("newg.parentGoid ="),
			Do: whileRecording("newg.rtsearch_record.Inherit(&parent.rtsearch_record)"),
		},
		// The monitor runs while any goroutine does. So the limits recover even if no entry is made meanwhile.
		{Package: "runtime", Func: "retake(now)", Do: whileRecording(spec.Call(record.Tick, "now"))},
		{Package: "runtime", Func: "gopanic(e)", At: spec.BeforeEach("var p _panic"), Do: whileRecording(spec.Call(record.AddPanic, "e"))},
		{
			Package: "runtime", Func: "gwrite(b)", At: spec.BeforeEach("writeErr(b)"),
			Do: whileRecording(spec.Call(record.AddPrinted, "b")).And("gp != nil && !gp.throwsplit"),
		},
	},
}

// errorTexts ties texts to errors. The first rows are where the standard library asks any error for its text.
// The others are for its own common errors, whose texts a logger of a third party may ask for.
var errorTexts = spec.Table{
	Hooks: []spec.Hook{
		{Package: "fmt", Func: "(p *pp) handleMethods()", At: spec.AroundCall("v.Error"), Do: tieText("v")},
		{Package: "log/slog", Func: "appendJSONValue()", At: spec.AroundCall("err.Error"), Do: tieText("err")},
		{Package: "runtime", Func: "preprintpanics()", At: spec.AroundCall("v.Error"), Do: tieText("v")},

		ErrorMethod("io/fs", "*PathError"),
		ErrorMethod("os", "*LinkError"),
		ErrorMethod("os", "*SyscallError"),
		ErrorMethod("os/exec", "*Error"),
		ErrorMethod("os/exec", "*ExitError"),
		ErrorMethod("net", "*OpError"),
		ErrorMethod("net", "*DNSError"),
		ErrorMethod("net", "*AddrError"),
		ErrorMethod("net/url", "*Error"),
		ErrorMethod("strconv", "*NumError"),
		ErrorMethod("time", "*ParseError"),
	},
}

// tieText returns an action that records the text of the error err, and passes it on.
func tieText(err string) spec.Action {
	return spec.Action{Code: spec.Call(record.IdentifyError, err) + ".Text"}
}

// ErrorMethod returns a hook that ties the text of an error type to the error.
func ErrorMethod(pkg, receiverType string) spec.Hook {
	return spec.Hook{Package: pkg, Func: "(e " + receiverType + ") Error()", At: spec.Results, Do: tieText("e")}
}
