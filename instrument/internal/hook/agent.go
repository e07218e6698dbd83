package hook

import (
	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// agentPackages lists the packages of the agent, each after the packages
// that it imports, and with the group of hooks that brings it into a build.
var agentPackages = []struct {
	importPath string
	set        site.HookSet // zero if every build has the package
}{
	{agent.RTPath, 0},
	{agent.MatcherPath, 0},
	{agent.ImportPath, 0},
	{agent.CoverPath, site.CoverHooks},
	{agent.BranchPath, site.BranchHooks},
	{agent.MutantPath, site.MutantHooks},
	{agent.FaultPath, site.MonkeyHooks},
	{agent.SandboxPath, site.IsolationHooks},
}

// AgentPackages returns the import paths of the agent's packages that
// the build's hooks and probes may call, each after the packages that it imports.
func (b Build) AgentPackages() (importPaths []string) {
	for _, p := range agentPackages {
		if b.Sets.Has(p.set) {
			importPaths = append(importPaths, p.importPath)
		}
	}
	return importPaths
}
