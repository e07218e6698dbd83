//go:build ignore

// This file is added to the runtime on Linux and macOS. It lets a search reach into plugins.

package runtime

import (
	"internal/bytealg"
	"internal/stringslite"
	"unsafe"

	rtsearch_agent "runtime.rtsearch/agent"
)

// rtsearch_substitute returns the path of the probed plugin that rtsearch has built in the place of the
// plugin at path. If there is no such substitute in the program's folder, it returns path.
func rtsearch_substitute(path string) string {
	// rtsearch starts a program by its absolute path.
	if isSecureMode() || len(argslice) == 0 || !stringslite.HasPrefix(argslice[0], "/") {
		return path
	}
	folder := argslice[0][:bytealg.LastIndexByteString(argslice[0], '/')+1]
	substitute := folder + rtsearch_agent.SubstituteName(rtsearch_readHead(path))
	if rtsearch_readHead(substitute) == "" {
		return path
	}
	return substitute
}

// rtsearch_readHead returns the start of a file, or "" if it cannot be read.
func rtsearch_readHead(path string) string {
	const readOnly = 0 // O_RDONLY, which the runtime does not declare on macOS
	fd := open(unsafe.StringData(path+"\x00"), readOnly, 0)
	if fd < 0 {
		return ""
	}
	defer closefd(fd)
	head := make([]byte, rtsearch_agent.PluginHeadLen)
	n := read(fd, unsafe.Pointer(&head[0]), int32(len(head)))
	return string(head[:max(n, 0)])
}

// rtsearch_addPlugin gives the agent the site table and the scope keys of a plugin that is about
// to be initialised. It gets them from a function that the build has added to the plugin.
func rtsearch_addPlugin(md *moduledata) {
	for _, entry := range md.ftab[:len(md.ftab)-1] { // the last entry marks the end of the code
		f := funcInfo{(*_func)(unsafe.Pointer(&md.pclntable[entry.funcoff])), md}
		// A wrapper for assembly has the same name, and another calling convention.
		if !stringslite.HasSuffix(funcname(f), "."+rtsearch_agent.PluginFunction) || f.funcID != 0 {
			continue
		}
		code := &funcval{fn: f.entry()}
		table, keys := (*(*func() (string, string))(unsafe.Pointer(&code)))()
		plugin := &rtsearch_agent.Plugin{Table: table}
		plugin.Scope.Keys = keys
		rtsearch_agent.AddPlugin(plugin, md.pluginpath)
		return
	}
}

// rtsearch_refusePlugin returns the error message for a plugin whose build of pkg differs from the program's.
// It also prints the advice, because a program may ignore the error, and the search would then silently miss the plugin.
func rtsearch_refusePlugin(md *moduledata, pkg string) string {
	const advice = "this program has the probes of rtsearch, and so needs a plugin from " +
		"'rtsearch build --buildmode plugin', with the same source, flags and rtsearch as itself"
	print("rtsearch: cannot load the plugin ", md.pluginpath, ": ", advice, "\n")
	return "plugin was built with a different version of package " + pkg + "; " + advice
}
