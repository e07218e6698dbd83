// Package hook adds code to the standard library and to pgx: where they handle the text
// that no expression of a program ever holds, and where tests and goroutines start. [Table] says where.
//
// As with probes, text is only inserted, and no line moves:
//
//	func (f *File) Write(b []byte) (n int, err error) { if Searching() { Hook(7).Piece(StreamOf(f), View(b)) };
//
// A [Build] can ask for more hooks, which record tests or change what a function does. A build for searching never does.
//
// Some packages also get files. Those of the runtime lend the agent what only it has.
package hook

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rtsearch/rtsearch/agent"
)

//go:embed *.go added
var source embed.FS

// Key hashes all that decides what a hooked package becomes. Most of the standard
// library is rebuilt when it changes, so it depends on no project, and on no other
// part of rtsearch.
var Key = sync.OnceValues(func() (string, error) {
	files := make(map[string][]byte)
	for _, p := range agentPackages {
		sources, err := agent.Sources(p.importPath)
		if err != nil {
			return "", err
		}
		for name, src := range sources {
			files[p.importPath+"/"+name] = src
		}
	}
	err := fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
			files["hook/"+path], err = source.ReadFile(path)
		}
		return err
	})
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(hash, "%s %d %s", name, len(files[name]), files[name])
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12]), err
})
