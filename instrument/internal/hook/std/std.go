// Package std has the hooks on the standard library that every build gets.
//
//   - text.go lists the functions that handle text which no expression of a program holds.
//     connection.go adds reads from connections, and process.go adds println, the console and the environment.
//   - actions.go has the actions that show such text to the search, and library.go exports them for third-party libraries.
//   - provenance.go finds the template or the file behind a match, and test.go the test.
//   - children.go has what a debugger needs to follow child processes.
//   - debugger.go has what else a debugger needs on Windows.
//   - mapped.go lets a program map the files that it shares with rtsearch.
//   - This file lists what else the agent needs of the runtime.
//
// No hook here changes what a program that runs alone computes.
package std

import (
	"embed"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
)

//go:embed added
var added embed.FS

// Tables lists the hooks and the files of this package.
var Tables = []spec.Table{
	text, connections, printing, console, unixEnvironment, windowsEnvironment, provenance,
	bridge, testNames, unixMappedFiles, windowsMappedFiles, tracing, plugins, orphans, preemption,
	windowsOrphans, sharedKeyboard,
	announcement, windowsAnnouncement, unixCommands, windowsCommands,
}

// bridge gives the agent what only the runtime has, such as a goroutine's id and stack.
var bridge = spec.Table{
	Files: []spec.File{{Package: "runtime", Folder: added, Name: "bridge.go"}},
}

// plugins lets a program load probed plugins, and extends the search to them.
var plugins = spec.Table{
	Systems: spec.Unix,
	Hooks: []spec.Hook{
		{Package: "plugin", Func: "Open(path)", Do: spec.Action{Code: "path = " + spec.Call(agent.Substitute, "path")}},
		{
			Package: "runtime", Func: "plugin_lastmoduleinit()", At: spec.BeforeEach(`return "", nil, nil, "plugin was built with`),
			Do: spec.Action{Code: `return "", nil, nil, rtsearch_refusePlugin(md, pkghash.modulename)`},
		},
		{
			Package: "runtime", Func: "plugin_lastmoduleinit()", At: spec.BeforeEach("return md.pluginpath,"),
			Do: spec.Action{Code: "rtsearch_addPlugin(md)"},
		},
	},
	Files: []spec.File{{Package: "runtime", Folder: added, Name: "plugin.go"}},
}

// orphans lets a program run on after the debugger that had attached to it has been killed.
var orphans = spec.Table{
	Systems: spec.Linux,
	Hooks: []spec.Hook{{
		Package: "runtime", Func: "sighandler(sig, info, context)",
		Do: spec.Action{If: "rtsearch_absorbDebugger(sig, info, context)", Code: "return"},
	}},
	Files: []spec.File{{Package: "runtime", Folder: added, Name: "orphan.go"}},
}

// preemption spares a program under a debugger most of the signals that preempt its goroutines.
var preemption = spec.Table{
	Systems: spec.Linux,
	Hooks: []spec.Hook{
		{Package: "runtime", Struct: "m", Field: "rtsearch_preemption rtsearch_preemption"},
		// From Go 1.28 the function has to release its goroutine, and so cannot return early.
		{Package: "runtime", Func: "preemptM(mp)", Until: "go1.27", Do: spec.Action{If: "rtsearch_delayPreemption(mp)", Code: "return"}},
	},
	Files: []spec.File{{Package: "runtime", Folder: added, Name: "preempt.go"}},
}
