// Package branch has what the runtime needs in a build with probes on conditions:
// one added file, which starts the recording of their outcomes.
package branch

import (
	"embed"

	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

//go:embed added
var added embed.FS

// Tables lists the files of this package.
var Tables = []spec.Table{{
	Set:     site.BranchHooks,
	Systems: spec.Unix,
	Files:   []spec.File{{Package: "runtime", Folder: added, Name: "branch_join.go"}},
}}
