package sandbox

import (
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// windowsCalls checks the calls of Windows at the one function of the runtime through which Go code makes them all.
// So the checks also cover golang.org/x/sys/windows, and packages that look a function up by themselves, as
// modernc.org/sqlite does. added/sandbox_guards_windows.go lists the functions that are checked.
var windowsCalls = spec.Table{
	Set:     site.IsolationHooks,
	Systems: spec.Windows,
	Hooks: []spec.Hook{
		{
			Package: "runtime", Func: "syscall_syscalln(function, _, args)",
			Do: spec.Action{If: "skip, result, errno := rtsearch_guardCall(function, args); skip", Code: "return result, 0, errno"},
		},

		// No library exports these two functions, so that list cannot name them.
		{
			Package: "syscall", Func: "connectEx(s, address, size)",
			Do: refuseIf("Rtsearch_checkConnect(s, address, size)", "refusal"),
		},
		{
			Package: "internal/syscall/windows", Func: "WSASendMsg(s, msg)",
			Do: refuseIf("syscall.Rtsearch_checkConnect(s, unsafe.Pointer(msg.Name), msg.Namelen)", "refusal"),
		},
	},
	Files: []spec.File{
		{Package: "runtime", Folder: added, Name: "sandbox_runtime_windows.go"},
		{Package: "syscall", Folder: added, Name: "sandbox_syscall_windows.go"},
		{Package: "syscall", Folder: added, Name: "sandbox_guards_windows.go"},
		{Package: "syscall", Folder: added, Name: "sandbox_paths_windows.go"},
		{Package: "syscall", Folder: added, Name: "sandbox_open_windows.go"},
		{Package: "syscall", Folder: added, Name: "sandbox_handles_windows.go"},
	},
}
