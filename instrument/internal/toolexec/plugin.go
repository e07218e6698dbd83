package toolexec

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// pluginSource returns the file to add to the main package of a plugin. The file declares the variables in which
// the linker stores the plugin's site table and keys, and a function through which the host reads them.
// The call on its last line keeps the linker from dropping that function.
func pluginSource() []byte {
	const format = `package main

import _rtsearch_agent %q

var %[2]s, %[3]s _rtsearch_agent.Text

//go:noinline
func %[4]s() (_, _ _rtsearch_agent.Text) { return %[2]s, %[3]s }

var _, _ = %[4]s()
`
	return fmt.Appendf(nil, format,
		agent.ImportPath, agent.PluginTableVariable, agent.PluginKeysVariable, agent.PluginFunction)
}

// exportSourceSum adds an exported constant to a probed package, whose value is a checksum of the source files
// that have sites.
//
// The runtime refuses a plugin if a package that it shares with its host has different export data. Without the
// constant, two versions of a package that differ only inside a function would pass that check,
// and the same id would then stand for different sites in the host and in the plugin.
func exportSourceSum(result *rewrite.Result) {
	if len(result.Sources) == 0 {
		return
	}
	sum := sha256.New()
	for _, f := range result.Table.Files {
		sum.Write(f.Sum[:])
	}
	declaration := fmt.Sprintf("\nconst %s = \"%.8x\"\n", sumName(result.Table.Path), sum.Sum(nil))
	firstFile := slices.Min(slices.Collect(maps.Keys(result.Sources)))
	result.Sources[firstFile] = append(result.Sources[firstFile], declaration...)
}

// sumName returns the name of the constant that [exportSourceSum] adds to a package.
// It differs from package to package, so that it cannot collide under a dot import.
func sumName(path string) string { return fmt.Sprintf("Rtsearch_%x", site.FirstID(path)) }
