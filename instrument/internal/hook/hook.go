// Package hook adds code to the standard library and to pgx: where they handle the text
// that no expression of a program ever holds, and where tests and goroutines start. [Table] says where.
//
// As with probes, text is only inserted, and no line moves:
//
//	func (f *File) Write(b []byte) (n int, err error) { if Searching() { Hook(7).Piece(StreamOf(f), View(b)) };
//
// A build for monkeys has more hooks, which can change what a function does.
//
// Some packages also get files. Those of the runtime lend the agent what only it has.
package hook

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"go/version"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rtsearch/rtsearch/agent"
)

//go:embed action.go added apply.go commands.go hook.go monkey.go table.go tests.go
var source embed.FS

// Changes reports whether a package has hooks in any release.
func Changes(pkg string, monkey bool) bool {
	return slices.ContainsFunc(Table, func(h Hook) bool { return h.Package == pkg && (monkey || !h.monkey) })
}

// In reports whether a hook is meant for a release of Go, such as "go1.26.3".
func (h Hook) In(release string) bool {
	lang := version.Lang(release)
	return (h.Since == "" || version.Compare(lang, h.Since) >= 0) && (h.Until == "" || version.Compare(lang, h.Until) <= 0)
}

// AddedFiles returns the files to add to a package with hooks, by name.
func AddedFiles(pkg, goos string, monkey bool) map[string][]byte {
	var names []string
	ownName := pkg[strings.LastIndex(pkg, "/")+1:]
	switch {
	case pkg == "runtime" && (goos == "linux" || goos == "darwin"):
		names = []string{"bridge.go", "badge.go", "join.go"}
	case pkg == "runtime":
		names = []string{"bridge.go", "badge.go"}
	case pkg == "database/sql":
		names = []string{"arguments.go"}
	case strings.Contains(pkg, "/pgx/"):
		names, ownName = []string{"arguments.go"}, "pgx"
	}
	if monkey && slices.Contains([]string{"runtime", "os", "net", "net/http", "encoding/json"}, pkg) {
		names = append(names, "monkey_"+ownName+".go")
	}
	files := make(map[string][]byte)
	for _, name := range names {
		src, _ := source.ReadFile("added/" + name) // it is embedded
		files[name] = bytes.Replace(src, []byte("\npackage sql\n"), []byte("\npackage "+ownName+"\n"), 1)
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
