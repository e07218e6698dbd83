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

// pluginSource returns the file that lets a host find a plugin's sites. Its last line makes the linker keep the function.
func pluginSource() []byte {
	const format = `package main

import _rtsearch_agent %q

var %[2]s, %[3]s _rtsearch_agent.Text

//go:noinline
func %[4]s() (_, _ _rtsearch_agent.Text) { return %[2]s, %[3]s }

var _, _ = %[4]s()
`
	return fmt.Appendf(nil, format, agent.ImportPath, agent.PluginTableVariable, agent.PluginKeysVariable, agent.PluginFunction)
}

// exportSum makes the export data of a probed package depend on all of its source. Go compares that data
// between a host and its plugin. Two builds that differ only inside a function would pass, and their sites be confused.
func exportSum(result *rewrite.Result) {
	if len(result.Sources) == 0 {
		return
	}
	sum := sha256.New()
	for _, f := range result.Table.Files {
		sum.Write(f.Sum[:])
	}
	// The name is the package's own, so that it cannot collide under a dot import.
	path := slices.Min(slices.Collect(maps.Keys(result.Sources)))
	result.Sources[path] = fmt.Appendf(result.Sources[path], "\nconst Rtsearch_%x = \"%.8x\"\n", site.FirstID(result.Table.Path), sum.Sum(nil))
}
