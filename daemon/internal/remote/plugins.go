package remote

import (
	"fmt"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// rawPlugin has the layout of the start of an [agent.Plugin].
type rawPlugin struct {
	table    span
	previous uintptr
}

var _ [unsafe.Offsetof(agent.Plugin{}.Previous)]byte = [unsafe.Offsetof(rawPlugin{}.previous)]byte{}

// NewPlugins returns the site tables of the plugins that the program has loaded
// since the last call. The caller holds the debugger's lock.
func (a *Agent) NewPlugins(target *proc.Target) (tables []*site.Table, _ error) {
	if a.plugins == 0 || a.replaced {
		return nil, nil
	}
	memory := target.Memory()
	latest := make([]uintptr, 1)
	if _, err := memory.ReadMemory(bytesOf(latest), a.plugins); err != nil {
		return nil, err
	}
	plugin := make([]rawPlugin, 1)
	for address := latest[0]; address != a.latestPlugin; address = plugin[0].previous {
		if _, err := memory.ReadMemory(bytesOf(plugin), uint64(address)); err != nil {
			return nil, err
		}
		stored := text{memory: memory, parts: []span{plugin[0].table}}
		encoded, err := stored.read(0, stored.Len())
		if err != nil {
			return nil, err
		}
		table, err := site.Read([]byte(encoded))
		if err != nil {
			return nil, fmt.Errorf("cannot search a plugin: %w", err)
		}
		tables = append(tables, table)
	}
	a.latestPlugin = latest[0]
	return tables, nil
}
