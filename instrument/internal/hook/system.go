package hook

// unix lists the systems on which a program can share a file with rtsearch, and load a plugin.
var unix = []string{"linux", "darwin"}

// mappedFiles keeps a program alive when the disk of a file that it shares with rtsearch is full.
var mappedFiles = []Hook{
	{Package: "runtime", Func: "sighandler", systems: unix, action: action{when: "$1 == _SIGBUS && rtsearch_absorbFault($2, $3)", code: "return"}},
}

// plugins are the hooks that let a program load probed plugins, and have them searched.
var plugins = []Hook{
	{Package: "plugin", Func: "Open", systems: unix, action: always("$1 = $agent.Substitute($1)")},
	{Package: "runtime", Func: "plugin_lastmoduleinit", systems: unix,
		action: always(`return "", nil, nil, rtsearch_refusePlugin(md, pkghash.modulename)`).before(`return "", nil, nil, "plugin was built with`)},
	{Package: "runtime", Func: "plugin_lastmoduleinit", systems: unix, action: always("rtsearch_addPlugin(md)").before("return md.pluginpath,")},
}

// orphans are the hooks that let a program run on after its debugger has been killed.
var orphans = []Hook{
	{Package: "runtime", Func: "sighandler", systems: []string{"linux"}, action: action{when: "rtsearch_absorbDebugger($1, $2, $3)", code: "return"}},
}
