package std

import "github.com/rtsearch/rtsearch/instrument/internal/hook/spec"

// windowsOrphans does on Windows what orphans does on Linux. It also holds off preemption while an attached program has a debugger.
var windowsOrphans = spec.Table{
	Systems: spec.Windows,
	Hooks: []spec.Hook{
		{
			Package: "runtime", Func: "sigtrampgo(pointers)", At: spec.BeforeEach("var fn func("),
			Do: spec.Action{If: "rtsearch_absorbDebugger(unsafe.Pointer(pointers))", Code: "return " + continueExecution},
		},
		{Package: "runtime", Func: "retake()", Do: spec.Action{If: "rtsearch_debugger.attached != 0", Code: "rtsearch_checkDebugger()"}},
		{
			Package: "runtime", Func: "preemptM(mp)", Until: "go1.27",
			Do: spec.Action{If: "rtsearch_debugger.attached != 0", Code: "mp.preemptGen.Add(1); return"},
		},
		{
			Package: "runtime", Func: "preemptM(gp)", Since: "go1.28", // The function now has to release the goroutine.
			Do: spec.Action{
				If:   "rtsearch_debugger.attached != 0",
				Code: "mp := gp.m; casfrom_Gscanstatus(gp, _Gscanrunning, _Grunning); mp.preemptGen.Add(1); return",
			},
		},
	},
	Files: []spec.File{{Package: "runtime", Folder: added, Name: "orphan_windows.go"}},
}

// sharedKeyboard lets a program share the keyboard of a console with the prompt.
var sharedKeyboard = spec.Table{
	Systems: spec.Windows,
	Files:   []spec.File{{Package: "internal/poll", Folder: added, Name: "keyboard_windows.go"}},
}
