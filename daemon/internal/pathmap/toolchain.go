package pathmap

// This file maps the files of the standard library and of dependencies.

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/goenv"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/paths"
)

// A toolchain pairs the folders of the go command that has built a program with the folders of the local go command.
type toolchain struct {
	remote  site.Toolchain
	trimmed bool // the program's paths lack the remote folders
	local   func() site.Toolchain
}

func newToolchain(dir string) toolchain {
	return toolchain{local: sync.OnceValue(func() site.Toolchain { return readToolchain(dir) })}
}

// installedToolchain returns the toolchain of the current folder.
var installedToolchain = sync.OnceValue(func() site.Toolchain { return readToolchain("") })

// readToolchain asks the go command in a folder for its settings. They are zero if there is no go command.
func readToolchain(dir string) (settings site.Toolchain) {
	read := goenv.Read(context.Background(), dir, nil, "GOVERSION", "GOROOT", "GOMODCACHE")
	settings = site.Toolchain{GOVERSION: read["GOVERSION"], GOROOT: read["GOROOT"], GOMODCACHE: read["GOMODCACHE"]}
	if settings.GOROOT == "" {
		return site.Toolchain{}
	}
	settings.GOROOT = paths.Resolve(settings.GOROOT)
	if settings.GOMODCACHE != "" {
		settings.GOMODCACHE = paths.Resolve(settings.GOMODCACHE)
	}
	return settings
}

// release matches the version of a release of Go.
var release = lazy.Regexp(`^go[0-9][0-9a-z.]*`)

// standardLibrary returns the local folder with the standard library of the program's release, or "".
// In any other release, the lines would be wrong.
func (t toolchain) standardLibrary() string {
	local, wanted := t.local(), release().FindString(t.remote.GOVERSION)
	switch {
	case wanted == "" || local.GOROOT == "":
		return ""
	case wanted == release().FindString(local.GOVERSION):
		return paths.Resolve(filepath.Join(local.GOROOT, "src")) // Debian links this folder.
	}
	downloaded, _ := filepath.Glob(filepath.Join(local.GOMODCACHE, "golang.org", "toolchain@v0.0.1-"+wanted+".*-*", "src"))
	if len(downloaded) == 0 {
		return ""
	}
	return downloaded[0]
}

// toLocal returns the local copy of a library's file. A dependency may also be in the vendor folder of one of the modules.
func (t toolchain) toLocal(remote string, modules []string) (_ string, ok bool) {
	if name, ok := cutFolder(remote, clean(t.remote.GOROOT+"/src")); ok && t.remote.GOROOT != "" {
		return fileIn(t.standardLibrary(), name)
	}
	elements := strings.Split(remote, "/")
	versioned := slices.IndexFunc(elements, func(element string) bool { return strings.Contains(element, "@v") })
	if versioned < 0 && !path.IsAbs(remote) {
		return fileIn(t.standardLibrary(), remote)
	}
	// The module's path starts after the remote module cache, which may have been anywhere.
	for start := max(0, versioned-maxDepth); start <= versioned; start++ {
		module, name := path.Join(elements[start:versioned+1]...), path.Join(elements[versioned+1:]...)
		if file, ok := fileIn(t.local().GOMODCACHE, path.Join(escapeModule(module), name)); ok {
			return file, true
		}
		unversioned, _, _ := strings.Cut(module, "@")
		for _, root := range modules {
			if file, ok := sourceIn(root, path.Join("vendor", unversioned, name)); ok {
				return file, true
			}
		}
	}
	return "", false
}

// toRemote is the inverse of toLocal, for the files in Go's own folders.
func (t toolchain) toRemote(file string) (_ string, ok bool) {
	if name, ok := nameIn(t.standardLibrary(), file); ok {
		if t.trimmed {
			return name, true
		}
		return clean(path.Join(t.remote.GOROOT, "src", name)), true
	}
	name, ok := nameIn(t.local().GOMODCACHE, file)
	if t.trimmed {
		return escapedLetter().ReplaceAllStringFunc(name, func(s string) string { return strings.ToUpper(s[1:]) }), ok
	}
	return clean(path.Join(t.remote.GOMODCACHE, name)), ok
}

// The module cache spells an upper-case letter as "!" and its lower case. The names that -trimpath makes do not.
var (
	upperLetter   = lazy.Regexp(`[A-Z]`)
	escapedLetter = lazy.Regexp(`![a-z]`)
)

func escapeModule(module string) string {
	return upperLetter().ReplaceAllStringFunc(module, func(s string) string { return "!" + strings.ToLower(s) })
}
