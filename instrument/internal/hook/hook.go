// Package hook adds code to the standard library, where it makes, sends and
// receives the text that no expression of a program ever holds. [Table] says where.
//
// As with probes, text is only inserted, and no line moves:
//
//	func (f *File) Write(b []byte) (n int, err error) { if Searching() { Hook(7).Piece(StreamOf(f), View(b)) };
//
// The runtime gets no hook, but files that lend the agent what only it has.
package hook

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"go/version"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/rtsearch/rtsearch/agent"
)

//go:embed apply.go hook.go table.go runtime
var source embed.FS

// Changes reports whether a package has hooks in any release, or is the runtime.
func Changes(pkg string) bool {
	return pkg == "runtime" || slices.ContainsFunc(Table, func(h Hook) bool { return h.Package == pkg })
}

// In reports whether a hook is meant for a release of Go, such as "go1.26.3".
func (h Hook) In(release string) bool {
	lang := version.Lang(release)
	return (h.Since == "" || version.Compare(lang, h.Since) >= 0) && (h.Until == "" || version.Compare(lang, h.Until) <= 0)
}

// RuntimeFiles returns the files to add to the runtime, by name.
func RuntimeFiles(goos string) map[string][]byte {
	names := []string{"bridge.go"}
	if goos == "linux" || goos == "darwin" {
		names = append(names, "join.go")
	}
	files := make(map[string][]byte)
	for _, name := range names {
		files[name], _ = source.ReadFile("runtime/" + name) // it is embedded
	}
	return files
}

// Key hashes all that decides what a hooked package becomes. Most of the standard
// library is rebuilt when it changes, so it depends on no project, and on no other
// part of rtsearch.
var Key = sync.OnceValues(func() (string, error) {
	files, err := agent.Sources()
	if err != nil {
		return "", err
	}
	err = fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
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
