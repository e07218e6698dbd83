package remote

import (
	"fmt"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// rawPlugin has the layout of the start of an [agent.Plugin], with no pointers. The agent keeps
// its plugins in a linked list, newest first.
type rawPlugin struct {
	table    span // the plugin's site table, in its stored form
	previous uintptr
}

// This fails to compile if the two types have the link at different offsets.
var _ [unsafe.Offsetof(agent.Plugin{}.Previous)]byte = [unsafe.Offsetof(rawPlugin{}.previous)]byte{}

// NewPlugins returns the site tables of the plugins that the program has loaded since the last
// call. The caller must hold the debugger's lock.
func (a *Agent) NewPlugins(target *proc.Target) ([]*site.Table, error) {
	if a.pluginsAddr == 0 || a.calledExec {
		return nil, nil
	}
	memory := target.Memory()
	newest, err := read[uintptr](memory, a.pluginsAddr)
	if err != nil {
		return nil, err
	}
	var tables []*site.Table
	for address := newest; address != a.newestKnownPlugin; {
		plugin, err := read[rawPlugin](memory, uint64(address))
		if err != nil {
			return nil, err
		}
		stored := text{memory: memory, parts: []span{plugin.table}}
		encoded, err := stored.read(0, stored.len())
		if err != nil {
			return nil, err
		}
		table, err := site.Read([]byte(encoded))
		if err != nil {
			return nil, fmt.Errorf("cannot search a plugin: %w", err)
		}
		tables = append(tables, table)
		address = plugin.previous
	}
	a.newestKnownPlugin = newest
	return tables, nil
}
