package hook

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"hash"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rtsearch/rtsearch/agent"
)

// Key returns a hash of all that the build adds to a package. The hash becomes a part of the go command's
// cache key for that package, so the package and its importers are compiled again when it changes.
//
// It covers the package's own hooks and added files, the code that applies them, and the agent. It covers
// no other package's hooks, and nothing of the project. So an edit of a third-party library's hooks leaves the
// standard library alone, and all builds that give a package the same hooks share the compiled package.
func (b Build) Key(pkg string) (string, error) { return b.plan(libraries, pkg).key() }

func (p plan) key() (string, error) {
	shared, err := sharedKey()
	if err != nil {
		return "", err
	}
	h := sha256.New()
	// The library's versions and the groups are stored with the package if a hook does not fit.
	fmt.Fprintln(h, shared, p.library.Module, p.library.Oldest, p.library.Newest, p.sets)
	for _, planned := range p.hooks {
		fmt.Fprintf(h, "%#v\n", planned)
	}
	for _, f := range p.files {
		hashFile(h, f.Name, addedSource(f))
	}
	return shortSum(h), nil
}

// AgentKey returns a hash of the source of all the agent's packages.
var AgentKey = sync.OnceValues(func() (string, error) {
	h := sha256.New()
	for _, p := range agentPackages {
		sources, err := agent.Sources(p.importPath)
		if err != nil {
			return "", err
		}
		for _, name := range slices.Sorted(maps.Keys(sources)) {
			hashFile(h, p.importPath+"/"+name, sources[name])
		}
	}
	return shortSum(h), nil
})

// applier holds the source of the code that applies hooks. The tables are in other folders.
//
//go:embed *.go spec/*.go
var applier embed.FS

// sharedKey returns a hash of what every hooked package depends on: the agent, and the code that applies hooks.
var sharedKey = sync.OnceValues(func() (string, error) {
	agentKey, err := AgentKey()
	if err != nil {
		return "", err
	}
	h := sha256.New()
	fmt.Fprintln(h, agentKey)
	err = fs.WalkDir(applier, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(path, "_test.go") {
			return err
		}
		src, err := readEmbedded(applier, path)
		hashFile(h, path, src)
		return err
	})
	return shortSum(h), err
})

func hashFile(h hash.Hash, name string, src []byte) { fmt.Fprintf(h, "%s %d %s", name, len(src), src) }

// shortSum returns enough of a hash to avoid collisions, and little enough for a command line.
func shortSum(h hash.Hash) string { return fmt.Sprintf("%x", h.Sum(nil)[:12]) }
