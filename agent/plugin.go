package agent

// A plugin has its own copy of the code of each package that it shares with its host, the agent
// included, but the dynamic linker binds all copies to the host's variables. So the probes of a plugin
// follow the host's search. The host has only to learn the plugin's sites.

// The names that the build adds to the main package of a plugin.
const (
	PluginTableVariable = "_rtsearch_table" // set by the linker, like [TableSymbol]
	PluginKeysVariable  = "_rtsearch_keys"  // set by the linker, like [KeysSymbol]
	PluginFunction      = "_rtsearch_sites" // returns both
)

// A Plugin describes a probed plugin that the program has loaded.
type Plugin struct {
	Table    string
	Previous *Plugin
	Keys     string

	constants []uint64 // in a trace, the sorted ids of the constants that match
}

// plugins is the plugin that was loaded last. A debugger follows the list from here.
var plugins *Plugin

// AddPlugin makes a plugin's sites part of the search. The runtime calls it
// before the plugin's initialisers, and for one plugin at a time.
func AddPlugin(p *Plugin, name string) {
	if tracer.arena != nil && state.Debugger == 0 {
		p.constants = tracer.joinPlugin(p.Table, name)
	}
	p.Previous = plugins
	var barrier uint64
	add(&barrier, 0) // no other thread may find p before its fields
	plugins = p
	for _, site := range p.constants {
		state.Blocks.Add(site)
	}
	// A debugger that is searching stops here, and judges the plugin's constants. This hit answers no search.
	stopAtTrap(&Hit{})
}

// nextConstant returns the least constant site that matches, from first on.
func nextConstant(first uint64) (site uint64, ok bool) {
	site, ok = state.Constants.ceiling(first)
	if state.Debugger != 0 { // which has put the constants of plugins into the state
		return site, ok
	}
	for p := plugins; p != nil; p = p.Previous {
		if i := rankIn(p.constants, first); i < len(p.constants) && (!ok || p.constants[i] < site) {
			site, ok = p.constants[i], true
		}
	}
	return site, ok
}

// rankIn returns how many of the sorted ids are below id.
func rankIn(ids []uint64, id uint64) int {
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

// PluginHeadLen is how many bytes identify the file of a plugin. They hold its build id.
const PluginHeadLen = 32 << 10

// SubstituteName returns the name of the probed plugin that takes the place
// of the file that starts with head. It lies beside the host's executable.
func SubstituteName(head string) string {
	digits := hexKey(mixText(0, head))
	return "plugin-" + string(digits[:]) + ".so"
}

// Substitute returns the path of the plugin to load when the program asks for the given one.
func Substitute(path string) string { return substitute(path) }
