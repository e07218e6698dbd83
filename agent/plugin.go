package agent

import (
	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// A plugin has its own copy of the code of each package that it shares with its host, the agent
// included, but the dynamic linker binds all copies to the host's variables. So the probes of a plugin
// follow the host's search. The host only has to learn the plugin's sites.

// The names that the build adds to the main package of a plugin.
const (
	PluginTableVariable = "_rtsearch_table" // set by the linker, like [TableSymbol]
	PluginKeysVariable  = "_rtsearch_keys"  // set by the linker, like [KeysSymbol]
	PluginFunction      = "_rtsearch_sites" // returns both variables
)

// A Plugin describes a probed plugin that the program has loaded. The debugger reads its first two fields.
type Plugin struct {
	Table    string  // the encoded site table
	Previous *Plugin // the plugin that was loaded before this plugin
	Scope    rt.Scope

	constants []uint64 // in a trace, the sorted ids of the constant sites that match
}

// plugins is the plugin that was loaded last. The debugger follows the list from here.
var plugins *Plugin

// AddPlugin makes a plugin's sites part of the search. The runtime calls it
// before the plugin's initialisers, and for one plugin at a time.
func AddPlugin(p *Plugin, name string) {
	if tracing() {
		p.constants = trace.joinPlugin(p.Table, name)
	}
	record.AddPlugin(p.Table)
	p.Previous = plugins
	rt.AddScope(&p.Scope) // its memory barrier keeps other threads from seeing p before the fields of p
	plugins = p
	for _, site := range p.constants {
		state.Blocks.Add(site)
	}
	// A debugger that is searching stops here, and judges the plugin's constants. The hit belongs to no search.
	stopAtTrap(&Hit{})
}

// nextConstant returns the least constant site that matches and is not less than first.
func nextConstant(first uint64) (site uint64, ok bool) {
	site, ok = state.Constants.Ceiling(first)
	if state.Debugger != 0 { // a debugger puts the constants of plugins into the state too
		return site, ok
	}
	for p := plugins; p != nil; p = p.Previous {
		if i := rank(p.constants, first); i < len(p.constants) && (!ok || p.constants[i] < site) {
			site, ok = p.constants[i], true
		}
	}
	return site, ok
}

// rank returns how many of the sorted ids are less than id.
func rank(ids []uint64, id uint64) int {
	lo, hi := 0, len(ids)
	for lo < hi {
		if mid := (lo + hi) / 2; ids[mid] < id {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// PluginHeadLen is how many bytes at the start of a plugin's file identify the plugin. They hold its build id.
const PluginHeadLen = 32 << 10

// SubstituteName returns the file name of the probed plugin that replaces the
// plugin whose file starts with head. The probed plugin lies beside the host's executable.
func SubstituteName(head string) string {
	digits := rt.Hex(rt.MixString(0, head))
	return "plugin-" + string(digits[:]) + ".so"
}

// Substitute returns the path of the plugin to load when the program asks for the plugin at path.
func Substitute(path string) string { return rt.FindProbedPlugin(path) }
