package toolexec

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// keysOf returns a package's scope keys, joined into one string. They are hashes of the package's files and of
// its probed calls. A hook looks up the frames of its stack in them, to find the innermost frame in scope and
// to learn whether a probe will see the result of that frame's call. See [rt.EnclosingCall].
func keysOf(p *site.Package, names trimpath) string {
	var keys []string
	add := func(key uint64) { keys = append(keys, fmt.Sprintf("%0*x", rt.HexLen, key)) }
	lines := make(map[uint64]int) // by a call's key, the physical line of the latest call with that key
	for _, call := range p.Calls {
		file := rt.FileKey(filepath.ToSlash(names.apply(call.FrameFile)))
		key := rt.CallKey(file, call.FrameLine, call.Name)
		add(file)
		if call.Probed {
			add(key)
		}
		// Line directives can give calls on different physical lines the same key.
		if line, seen := lines[key]; seen && line != call.Line && len(p.Relocations) > 0 {
			add(rt.AmbiguousKey(key))
		}
		lines[key] = call.Line
	}
	return joinKeys(keys)
}

// joinKeys sorts keys, removes duplicates, and joins them. Each key has [rt.HexLen] digits.
func joinKeys(keys []string) string {
	slices.Sort(keys)
	return strings.Join(slices.Compact(keys), "")
}

// splitKeys is the inverse of [joinKeys].
func splitKeys(joined string) (keys []string) {
	for ; len(joined) >= rt.HexLen; joined = joined[rt.HexLen:] {
		keys = append(keys, joined[:rt.HexLen])
	}
	return keys
}
