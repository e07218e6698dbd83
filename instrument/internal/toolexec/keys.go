package toolexec

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// keysOf returns what lets the agent tell where in a package a hook was called from.
// trimpath is the compiler's flag, which decides how a stack names files.
func keysOf(p *site.Package, trimpath string) string {
	var keys []string
	add := func(key uint64) { keys = append(keys, fmt.Sprintf("%0*x", agent.KeyLen, key)) }
	for _, call := range p.Calls {
		file := agent.FileKey(filepath.ToSlash(trimmed(call.FrameFile, trimpath)))
		if add(file); call.Probed {
			add(agent.CallKey(file, call.FrameLine, call.Name))
		}
	}
	return joinKeys(keys)
}

// trimmed applies the first that fits of a list such as "/from=>to;/other=>".
func trimmed(file, trimpath string) string {
	for rewrite := range strings.SplitSeq(trimpath, ";") {
		from, to, _ := strings.Cut(rewrite, "=>")
		if rest, ok := strings.CutPrefix(file, from); ok && from != "" && (rest == "" || rest[0] == filepath.Separator) {
			return strings.TrimPrefix(to+rest, string(filepath.Separator))
		}
	}
	return file
}

func joinKeys(keys []string) string {
	slices.Sort(keys)
	return strings.Join(slices.Compact(keys), "")
}

func splitKeys(joined string) (keys []string) {
	for ; len(joined) >= agent.KeyLen; joined = joined[agent.KeyLen:] {
		keys = append(keys, joined[:agent.KeyLen])
	}
	return keys
}
