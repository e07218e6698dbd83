//go:build ignore

// This file is added to package embed. It lets the agent name the file and the offset of a read.

package embed

import rtsearch_agent "runtime.rtsearch/agent"

func init() { rtsearch_agent.LocateEmbedded = rtsearch_locate }

func rtsearch_locate(reader any) (_ rtsearch_agent.File, offset int64, ok bool) {
	f, ok := reader.(*openFile)
	if !ok {
		return rtsearch_agent.File{}, 0, false
	}
	return rtsearch_agent.File{Path: f.f.name}, f.offset, true
}
