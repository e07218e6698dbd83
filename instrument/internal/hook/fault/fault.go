// Package fault has the hooks of a build for rtsearch monkey. They report to the agent's
// package fault what a request does, and they inject the fault that the request asks for.
//
// follow.go follows a request through routers, goroutines and panics, and inject.go makes external calls fail.
// Both export the actions that the hooks of third-party libraries share with the standard library.
package fault

import (
	"embed"

	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

//go:embed added
var added embed.FS

// Tables lists the hooks and the files of this package.
var Tables = []spec.Table{files, unixPipe, windowsPipe, listeners, requests, routes, keys, databases, network, fileSystem, clock}

// files lists the added files, most of which serve several tables.
var files = spec.Table{
	Set: site.MonkeyHooks,
	Files: []spec.File{
		{Package: "runtime", Folder: added, Name: "fault_runtime.go"},
		{Package: "os", Folder: added, Name: "fault_os.go"},
		{Package: "net", Folder: added, Name: "fault_net.go"},
		{Package: "net/http", Folder: added, Name: "fault_http.go"},
		{Package: "encoding/json", Folder: added, Name: "fault_json.go"},
		DatabaseFile("database/sql"),
	},
}

// These tables open the pipe to which the program writes its events.
var (
	unixPipe = spec.Table{
		Set:     site.MonkeyHooks,
		Systems: spec.Unix,
		Files:   []spec.File{{Package: "runtime", Folder: added, Name: "fault_pipe_unix.go"}},
	}
	windowsPipe = spec.Table{
		Set:     site.MonkeyHooks,
		Systems: spec.Windows,
		Files:   []spec.File{{Package: "runtime", Folder: added, Name: "fault_pipe_windows.go"}},
	}
)

// listeners moves each listener to a free port of the loopback interface, so that other machines cannot reach
// the program and several instances can run at once. The table is in the group IsolationHooks
// too, so that rtsearch refuses to run a program in which it does not fit.
var listeners = spec.Table{
	Set: site.MonkeyHooks | site.IsolationHooks,
	Hooks: []spec.Hook{
		{
			Package: "net", Func: "internetSocket(_, network, laddr, _, _, _, mode) (fd)",
			Do: spec.Action{
				If:   `mode == "listen"`,
				Code: "asked := laddr; laddr = rtsearch_loopback(network); defer func() { rtsearch_noteListener(asked, fd) }()",
			},
		},
		{
			Package: "net", Func: "internetSocket(_, _, _, raddr, _, _, mode)",
			Do: spec.Action{If: `mode != "listen"`, Code: "raddr = rtsearch_redirect(raddr)"},
		},
	},
}
