package std

import "github.com/rtsearch/rtsearch/instrument/internal/hook/spec"

// These tables let a program share a file with rtsearch, such as a trace, and survive if the file's disk is full.
// Each gives the runtime the functions rtsearch_map, rtsearch_mapPath, rtsearch_release and rtsearch_arguments.
var (
	unixMappedFiles = spec.Table{
		Systems: spec.Unix,
		Hooks: []spec.Hook{{
			Package: "runtime", Func: "sighandler(sig, info, context)",
			Do: spec.Action{If: "sig == _SIGBUS && rtsearch_absorbFault(info, context)", Code: "return"},
		}},
		Files: []spec.File{{Package: "runtime", Folder: added, Name: "mapped_unix.go"}},
	}

	windowsMappedFiles = spec.Table{
		Systems: spec.Windows,
		Hooks: []spec.Hook{
			{Package: "runtime", Func: "osinit()", Until: "go1.25", Do: always("rtsearch_stdcall = stdcall8")},
			{Package: "runtime", Func: "osinit()", Since: "go1.26", Do: always("rtsearch_stdcall = " + variadicStdcall)},
			{Package: "runtime", Func: "osinit()", Do: always("rtsearch_preciseNow = rtsearch_readClock")},

			{Package: "runtime", Struct: "m", Field: "rtsearch_remaps uint32"},
			{
				Package: "runtime", Func: "sigtrampgo(pointers, kind)", At: spec.BeforeEach("var fn func("),
				Do: spec.Action{If: "rtsearch_absorbFault(unsafe.Pointer(pointers), kind)", Code: "return " + continueExecution},
			},
		},
		Files: []spec.File{
			{Package: "runtime", Folder: added, Name: "system_windows.go"},
			{Package: "runtime", Folder: added, Name: "mapped_windows.go"},
		},
	}
)

// tracing lets a program join a trace.
var tracing = spec.Table{
	Systems: spec.Mapping,
	Files:   []spec.File{{Package: "runtime", Folder: added, Name: "join.go"}},
}

const (
	variadicStdcall = "func(f stdFunction, a0, a1, a2, a3, a4, a5, a6, a7 uintptr) uintptr { return stdcall(f, a0, a1, a2, a3, a4, a5, a6, a7) }"

	// continueExecution is EXCEPTION_CONTINUE_EXECUTION, whose name in the runtime differs between releases.
	continueExecution = "-1"
)
