// Package pathmap translates between the paths of a program on another machine, such as a container, and the user's checkout.
// The former are called remote, and the latter local.
//
// A [Mapper] learns from each [Build] which remote folder stands for which local module (rules.go), and finds the files of the
// standard library and of dependencies in Go's own folders (toolchain.go). message.go rewrites whole messages. It also adds what
// only the checkout can tell: the text of a line, and whether its file has been edited (files.go).
//
// Nothing that is remote is trusted, and clients read the files that a message names. So a remote path becomes
// either a regular file within the checkout or Go's folders, or else a name with [RemotePrefix], which no file has.
package pathmap

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rtsearch/rtsearch/internal/paths"
)

// RemotePrefix starts the name of a file that has no local counterpart.
const RemotePrefix = "remote:"

// A Rule says that a remote folder stands for a local one.
type Rule struct{ Remote, Local string }

// A Mapper translates the paths of one connection. It is safe for concurrent use.
type Mapper struct {
	dir   string // the folder in which the user works, as the user spells it
	given []Rule // the user's rules, the most specific first

	mu        sync.Mutex          // guards the fields below
	derived   []Rule              // likewise, from the builds
	runDirs   []string            // the local folders whose files a program may have been given copies of
	sums      map[string][]string // the checksums that each file has had in the builds that count, by its remote path
	hasSource bool                // the remote machine has the source too
	toolchain toolchain
	copies    map[string]string // the remote path of each local data file that a message has named
	asked     map[string]string // how a client has spelled the file of each query, by the name that was sent
	files     map[string]*localFile
	modules   func() []string // see [findModules]
}

// New returns a Mapper for the checkout that a folder is in. The local folders of the rules may be relative to it.
func New(dir string, rules []Rule) (*Mapper, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	m := &Mapper{
		dir:       dir,
		sums:      make(map[string][]string),
		toolchain: newToolchain(dir),
		copies:    make(map[string]string),
		asked:     make(map[string]string),
		files:     make(map[string]*localFile),
		modules:   sync.OnceValue(func() []string { return findModules(dir) }),
	}
	for _, rule := range rules {
		if !filepath.IsAbs(rule.Local) {
			rule.Local = filepath.Join(dir, rule.Local)
		}
		if !paths.IsDir(rule.Local) {
			return nil, fmt.Errorf("cannot map %s to %s, which is not a folder", rule.Remote, rule.Local)
		}
		m.given = addRule(m.given, Rule{clean(rule.Remote), paths.Resolve(rule.Local)})
	}
	return m, nil
}

// clean returns one spelling of a remote path, which may be from any system. It has no "..", and starts with a slash
// unless it is a name that -trimpath has made.
func clean(remote string) string {
	remote = strings.ReplaceAll(remote, `\`, "/")
	rooted := path.Clean("/" + remote)
	if path.IsAbs(remote) {
		return rooted
	}
	return rooted[1:]
}

// cutFolder returns the rest of a remote path that is in a folder, without the slash between them.
func cutFolder(remote, folder string) (rest string, ok bool) {
	return strings.CutPrefix(remote+"/", strings.TrimSuffix(folder, "/")+"/")
}

// fileIn returns the path of a name below a local folder. It reports false unless that is a regular
// file, and is in the folder even when its symbolic links are followed. The folder must have no such links.
func fileIn(folder, name string) (_ string, ok bool) {
	file := filepath.Join(folder, filepath.FromSlash(name))
	resolved, err := filepath.EvalSymlinks(file)
	if folder == "" || err != nil || !paths.Within(resolved, folder) {
		return "", false
	}
	info, err := os.Stat(resolved)
	return file, err == nil && info.Mode().IsRegular()
}

// sourceIn is like fileIn, but leaves out hidden files and folders, such as .git and .env.
func sourceIn(folder, name string) (_ string, ok bool) {
	if strings.Contains("/"+name, "/.") {
		return "", false
	}
	return fileIn(folder, name)
}

// A quote is what a message says of a line of a file. It is zero if the message has no excerpt.
type quote struct {
	line    int
	excerpt string
}

// toLocal returns the local file for a clean remote path.
func (m *Mapper) toLocal(remote string, q quote) (_ string, ok bool) {
	if file, ok := applyRules(m.given, remote, fileIn); ok {
		return file, true
	}
	if file, ok := applyRules(m.derived, remote, sourceIn); ok {
		return file, true
	}
	if file, ok := m.toolchain.toLocal(remote, m.runDirs); ok {
		return file, true
	}
	if _, built := m.sums[remote]; built || path.Ext(remote) == ".go" {
		return "", false
	}
	return m.findOriginal(remote, q)
}

// applyRules returns the first file that a rule leads to, and that find accepts.
func applyRules(rules []Rule, remote string, find func(folder, name string) (string, bool)) (_ string, ok bool) {
	for _, rule := range rules {
		if rest, ok := cutFolder(remote, rule.Remote); ok {
			if file, ok := find(rule.Local, rest); ok {
				return file, true
			}
		}
	}
	return "", false
}

// findOriginal looks for the local file of which a program reads a copy, such as a template that a Dockerfile has copied.
// The two paths must end alike. A file's name alone is too little evidence, unless the quoted line is the same too.
func (m *Mapper) findOriginal(remote string, q quote) (original string, ok bool) {
	elements := strings.Split(strings.TrimPrefix(remote, "/"), "/")
	for i := max(0, len(elements)-maxDepth); i < len(elements); i++ {
		for _, dir := range m.runDirs {
			file, ok := sourceIn(dir, path.Join(elements[i:]...))
			switch {
			case !ok:
			case m.copies[file] == remote || q.excerpt != "" && m.read(file).has(q):
				m.copies[file] = remote
				return file, true
			case original == "" && i < len(elements)-1:
				original = file
			}
		}
	}
	if original != "" {
		m.copies[original] = remote
	}
	return original, original != ""
}

// toRemote returns the name by which the remote daemon knows a file that a client names.
func (m *Mapper) toRemote(file string) string {
	if remote, ok := strings.CutPrefix(file, RemotePrefix); ok {
		return remote
	}
	if !filepath.IsAbs(file) {
		return filepath.ToSlash(file) // The daemon takes it for the end of a path.
	}
	file = filepath.Join(paths.Resolve(filepath.Dir(file)), filepath.Base(file))
	for remote := range m.sums {
		if path.Base(remote) != filepath.Base(file) {
			continue
		}
		if local, ok := m.toLocal(remote, quote{}); ok && local == file {
			return remote
		}
	}
	if remote, ok := m.copies[file]; ok {
		return remote
	}
	if rule, rest, ok := ruleFor(m.given, file); ok {
		return path.Join(rule.Remote, rest)
	}
	if remote, ok := m.toolchain.toRemote(file); ok {
		return remote
	}
	rule, rest, ok := ruleFor(m.derived, file)
	switch {
	case !ok:
		return filepath.ToSlash(file)
	case filepath.Ext(file) == ".go" || m.hasSource:
		return path.Join(rule.Remote, rest)
	}
	return rest // A data file has been copied to a folder that only the daemon can find.
}

// ruleFor returns the rule with the nearest local folder that holds a file, and the file's name in that folder.
func ruleFor(rules []Rule, file string) (nearest Rule, rest string, ok bool) {
	rules = slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return !paths.Within(file, r.Local) })
	if len(rules) == 0 {
		return Rule{}, "", false
	}
	nearest = slices.MaxFunc(rules, func(a, b Rule) int { return len(a.Local) - len(b.Local) })
	rest, ok = nameIn(nearest.Local, file)
	return nearest, rest, ok
}

// nameIn returns the name of a local file below a folder, with slashes.
func nameIn(folder, file string) (_ string, ok bool) {
	name, err := filepath.Rel(folder, file)
	return filepath.ToSlash(name), folder != "" && err == nil && filepath.IsLocal(name)
}

// respell returns a local path by way of the symbolic link through which the user has entered the checkout, if there is one.
// An editor would otherwise open a second copy of the file.
func (m *Mapper) respell(file string) string {
	spelled, resolved := m.dir, paths.Resolve(m.dir)
	for spelled != resolved && filepath.Base(spelled) == filepath.Base(resolved) && filepath.Dir(spelled) != spelled {
		spelled, resolved = filepath.Dir(spelled), filepath.Dir(resolved)
	}
	if name, ok := nameIn(resolved, file); ok && paths.Resolve(spelled) == resolved {
		return filepath.Join(spelled, name)
	}
	return file
}
