package hook

import (
	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// An agentPackage is a package of the agent, and the group of hooks that brings it into a build.
type agentPackage struct {
	importPath string
	set        site.HookSet // zero if every build has the package
}

// agentPackages lists the packages of the agent, each after the packages that it imports.
var agentPackages = []agentPackage{
	{agent.RTPath, 0},
	{agent.MatcherPath, 0},
	{agent.RecordPath, 0},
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
