// Package branch has the files that are added to a build with probes on conditions, which is for rtsearch explain.
package branch

import (
	"embed"

	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

//go:embed added
var added embed.FS

// Tables lists the files of this package.
var Tables = []spec.Table{start, quit}

// start starts the recording of the outcomes.
var start = spec.Table{
	Set:     site.BranchHooks,
	Systems: spec.Mapping,
	Files:   []spec.File{{Package: "runtime", Folder: added, Name: "branch_join.go"}},
}

// quit lets rtsearch see where a program hangs on Windows.
var quit = spec.Table{
	Set:     site.BranchHooks,
	Systems: spec.Windows,
	Files:   []spec.File{{Package: "syscall", Folder: added, Name: "branch_quit_windows.go"}},
}
