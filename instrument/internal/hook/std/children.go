package std

import (
	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
)

// announcement lets a process that a searched program has started ask to be searched too.
var announcement = spec.Table{
	Systems: spec.Linux,
	// An added file serves all releases of Go, so it cannot import a package whose path has changed.
	Hooks: []spec.Hook{
		{Package: "runtime", Func: "osinit()", Until: "go1.25", Do: spec.Action{Code: "rtsearch_syscall = syscall.Syscall6"}},
		{Package: "runtime", Func: "osinit()", Since: "go1.26", Do: spec.Action{Code: "rtsearch_syscall = linux.Syscall6"}},
	},
	Files: []spec.File{{Package: "runtime", Folder: added, Name: "announce.go"}},
}

// windowsAnnouncement does the same on Windows.
var windowsAnnouncement = spec.Table{
	Systems: spec.Windows,
	Files:   []spec.File{{Package: "runtime", Folder: added, Name: "announce_windows.go"}},
}

// unixCommands and windowsCommands tell the debugger which executables a program starts.
var (
	unixCommands = spec.Table{
		Systems: spec.Unix,
		Hooks:   []spec.Hook{{Package: "syscall", Func: "forkExec(path, _, attr)", Do: noteCommand}},
	}
	windowsCommands = spec.Table{
		Systems: spec.Windows,
		Hooks:   []spec.Hook{{Package: "syscall", Func: "StartProcess(path, _, attr)", Do: noteCommand}},
	}
)

var noteCommand = spec.Action{
	Code: `var dir string; if attr != nil { dir = attr.Dir }; ` + spec.Call(agent.NoteCommand, "path", "dir"),
}
