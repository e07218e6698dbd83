package intercept

import (
	"bytes"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/lazy"
)

// These bound the work, because the current folder may be the user's home.
const (
	maxEntries    = 100_000 // the files and folders that a walk visits
	maxSourceRead = 5_000   // the files that are searched for a word
	maxSourceSize = 1 << 20
)

// skippedFolder matches the folders that hold nothing which a user builds or ships.
// The last kind holds an executable of go run, if GOCACHE is within the tree.
var skippedFolder = lazy.Regexp(`^(\.git|node_modules|[0-9a-f]{64}-d)$`)

// files yields the regular files below the roots, each once. The files nearest to a root come first.
func files(roots []string) iter.Seq2[string, fs.DirEntry] {
	return func(yield func(string, fs.DirEntry) bool) {
		visited := make(map[string]bool)
		queue := slices.Clone(roots)
		for count := 0; len(queue) > 0 && count < maxEntries; queue = queue[1:] {
			dir := queue[0]
			if visited[dir] {
				continue
			}
			visited[dir] = true
			entries, _ := os.ReadDir(dir)
			count += len(entries)
			for _, entry := range entries {
				path := filepath.Join(dir, entry.Name())
				switch {
				case entry.IsDir() && !skippedFolder().MatchString(entry.Name()):
					queue = append(queue, path)
				case entry.Type().IsRegular() && !yield(path, entry):
					return
				}
			}
		}
	}
}

// sourceExtensions are the extensions of Makefiles, scripts, the files of task runners, and Go source.
var sourceExtensions = []string{"", ".mk", ".make", ".inc", ".common", ".sh", ".bash", ".env", ".yml", ".yaml", ".toml", ".go"}

// mentions reports whether a build file or a source file below the roots has the name of a variable.
func mentions(roots []string, variable string) bool {
	word := regexp.MustCompile(`\b` + variable + `\b`)
	read := 0
	for path, entry := range files(roots) {
		// A vendored library that runs the go command may well name that command's variables.
		if !slices.Contains(sourceExtensions, filepath.Ext(path)) || strings.Contains(filepath.ToSlash(path), "/vendor/") {
			continue
		}
		if info, err := entry.Info(); err != nil || info.Size() > maxSourceSize {
			continue
		}
		text, _ := os.ReadFile(path)
		if bytes.Contains(text, []byte(variable)) && word.Match(text) { // the first test is by far the faster
			return true
		}
		read++
		if read == maxSourceRead {
			break
		}
	}
	return false
}

// moduleDirective matches the line of a go.mod that names the module, and captures the name.
var moduleDirective = lazy.Regexp(`(?m)^module\s+"?([^\s"]+)`)

// Modules returns the paths of the modules below the roots.
func Modules(roots []string) (modules []string) {
	for path, entry := range files(roots) {
		if entry.Name() != "go.mod" {
			continue
		}
		text, _ := os.ReadFile(path)
		if groups := moduleDirective().FindSubmatch(text); groups != nil {
			modules = append(modules, string(groups[1]))
		}
	}
	return modules
}
