package toolexec

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// keysOf returns what lets the agent tell where in a package a hook was called from.
func keysOf(p *site.Package, names trimpath) string {
	var keys []string
	add := func(key uint64) { keys = append(keys, fmt.Sprintf("%0*x", rt.HexLen, key)) }
	lines := make(map[uint64]int) // a physical line of each call's key
	for _, call := range p.Calls {
		file := rt.FileKey(filepath.ToSlash(names.apply(call.FrameFile)))
		key := rt.CallKey(file, call.FrameLine, call.Name)
		add(file)
		if call.Probed {
			add(key)
		}
		if line, seen := lines[key]; seen && line != call.Line && len(p.Relocations) > 0 {
			add(rt.AmbiguousKey(key))
		}
		lines[key] = call.Line
	}
	return joinKeys(keys)
}

func joinKeys(keys []string) string {
	slices.Sort(keys)
	return strings.Join(slices.Compact(keys), "")
}

func splitKeys(joined string) (keys []string) {
	for ; len(joined) >= rt.HexLen; joined = joined[rt.HexLen:] {
		keys = append(keys, joined[:rt.HexLen])
	}
	return keys
}
