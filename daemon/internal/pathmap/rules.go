package pathmap

// This file finds out where the checkout was when a program was built.

import (
	"encoding/hex"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/paths"
)

// maxDepth is how many elements at the end of a remote path are looked for in the checkout.
const maxDepth = 32

// A Build is what a [Mapper] has to know of a binary.
type Build struct {
	Toolchain site.Toolchain `json:"toolchain"`
	Trimmed   bool           `json:"trimmed,omitempty"`   // it was built with -trimpath
	HasSource bool           `json:"hasSource,omitempty"` // its source is on the machine where it runs
	Packages  []Package      `json:"packages"`            // the packages in scope
}

// A Package is a package in scope.
type Package struct {
	Main bool              `json:"main,omitempty"`
	Dir  string            `json:"dir"`
	Sums map[string]string `json:"sums"` // the SHA-256 of each of its files in hexadecimal, by the file's path
}

// Describe returns the build of a binary on this machine, given its site table.
func Describe(table *site.Table) *Build {
	b := &Build{Toolchain: table.Toolchain()}
	if b.Toolchain == (site.Toolchain{}) { // Then the binary was built here.
		b.Toolchain = installedToolchain()
	}
	for _, p := range table.Packages() {
		described := Package{Main: p.Path == "main", Dir: p.Dir, Sums: make(map[string]string)}
		for _, f := range slices.Concat(p.Files, p.Embedded) {
			if f.Sum != (site.File{}).Sum {
				described.Sums[f.Path] = hex.EncodeToString(f.Sum[:])
			}
		}
		b.Trimmed = b.Trimmed || p.TrimmedDir != ""
		b.HasSource = b.HasSource || described.Main && len(p.Files) > 0 && !table.IsAbsent(p.Files[0].Path)
		b.Packages = append(b.Packages, described)
	}
	return b
}

// Learn takes note of a build. It overrules earlier builds that have the same paths.
func (m *Mapper) Learn(b *Build) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.toolchain.remote, m.toolchain.trimmed, m.hasSource = b.Toolchain, b.Trimmed, b.HasSource
	own := ownModules(m.dir)
	var edited []Package
	for _, p := range b.Packages {
		for remote, sum := range p.Sums {
			// A machine with the source may rebuild it at each edit. It then knows best which build a line is from.
			if !b.HasSource {
				delete(m.sums, clean(remote))
			}
			m.sums[clean(remote)] = append(m.sums[clean(remote)], sum)
		}
		if !m.isMapped(p) && !m.deriveRule(p, own, sameContents) && !m.deriveRule(p, m.modules(), sameContents) {
			edited = append(edited, p)
		}
	}
	for _, p := range edited {
		// If all of its files have been edited, a package may still be in the folder that the others have led to.
		if p.Main && !m.hasFiles(p) {
			m.guessRule(p, b, own)
		}
	}
	for _, p := range b.Packages {
		if p.Main {
			m.addRunDirs(clean(p.Dir))
		}
	}
}

// guessRule is like deriveRule, for a main package that has no file as it was built. Any program may
// have a main.go. So if the build has other packages, the rule has to lead to the files of one of those too.
func (m *Mapper) guessRule(main Package, b *Build, modules []string) {
	others := slices.DeleteFunc(slices.Clone(b.Packages), func(p Package) bool { return p.Main || len(p.Sums) == 0 })
	before := slices.Clone(m.derived)
	m.deriveRule(main, modules, sameName)
	if len(others) > 0 && !slices.ContainsFunc(others, m.hasFiles) {
		m.derived = before
	}
}

// isMapped reports whether some file of a package leads to a local file with the same contents, or the package has no file.
func (m *Mapper) isMapped(p Package) bool {
	for remote, sum := range p.Sums {
		if file, ok := m.toLocal(clean(remote), quote{}); ok && m.read(file).sum == sum {
			return true
		}
	}
	return len(p.Sums) == 0
}

// hasFiles reports whether some file of a package leads to a local file.
func (m *Mapper) hasFiles(p Package) bool {
	for remote := range p.Sums {
		if _, ok := m.toLocal(clean(remote), quote{}); ok {
			return true
		}
	}
	return false
}

// An evidence reports whether a local file may be the one that had a checksum at the build.
type evidence func(file *localFile, sum string) bool

func sameContents(file *localFile, sum string) bool { return file.sum == sum }

func sameName(*localFile, string) bool { return true }

// deriveRule tries each folder above a package as the remote folder of each module. It adds the rule that finds most of
// the package's files, and reports whether there is one. Of equal rules it takes the one whose paths agree further.
func (m *Mapper) deriveRule(p Package, modules []string, accept evidence) bool {
	var best Rule
	var bestCount int
	for _, module := range modules {
		root := clean(p.Dir)
		for range maxDepth {
			count := 0
			for remote, sum := range p.Sums {
				name, _ := cutFolder(clean(remote), root)
				if file, ok := sourceIn(module, name); ok && accept(m.read(file), sum) {
					count++
				}
			}
			if count > bestCount || count == bestCount && len(root) < len(best.Remote) {
				best, bestCount = Rule{root, module}, count
			}
			if root == path.Dir(root) {
				break
			}
			root = path.Dir(root)
		}
	}
	if bestCount > 0 {
		m.derived = addRule(m.derived, best)
	}
	return bestCount > 0
}

// addRule adds a rule to a list that has the longest remote folder first. It replaces any rule for the same folder.
func addRule(rules []Rule, rule Rule) []Rule {
	rules = slices.DeleteFunc(rules, func(other Rule) bool { return other.Remote == rule.Remote })
	rules = append(rules, rule)
	slices.SortFunc(rules, func(a, b Rule) int { return len(b.Remote) - len(a.Remote) })
	return rules
}

// addRunDirs adds the local folders of a main package and of its module to m.runDirs.
func (m *Mapper) addRunDirs(remoteDir string) {
	for _, rule := range slices.Concat(m.given, m.derived) {
		rest, ok := cutFolder(remoteDir, rule.Remote)
		if !ok || strings.Contains("/"+rest, "/.") {
			continue
		}
		for _, dir := range []string{rule.Local, filepath.Join(rule.Local, filepath.FromSlash(rest))} {
			if paths.Resolve(dir) == dir && !slices.Contains(m.runDirs, dir) {
				m.runDirs = append(m.runDirs, dir)
			}
		}
	}
}

// ownModules returns the folders of the module and the workspace that a folder is in.
func ownModules(dir string) []string {
	return slices.DeleteFunc(paths.Roots(dir), func(root string) bool { return !isModule(root) })
}

// isModule reports whether a folder is the root of a module or a workspace. A stray go.mod does not make the home folder one.
func isModule(dir string) bool {
	return (holds(dir, "go.mod") || holds(dir, "go.work")) && !isHome(dir)
}

func isHome(dir string) bool {
	home, err := os.UserHomeDir()
	return err == nil && paths.Resolve(home) == dir
}

func holds(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// findModules returns the folders of all modules in the checkout that a folder is in.
// The checkout is the folder's Git repository, or else its workspace, its module or the folder itself.
func findModules(dir string) (modules []string) {
	top := paths.Resolve(dir)
	if own := ownModules(dir); len(own) > 0 {
		top = own[len(own)-1]
	}
	for above := top; !isHome(above) && above != filepath.Dir(above); above = filepath.Dir(above) {
		if holds(above, ".git") {
			top = above
			break
		}
	}
	const maxEntries = 200_000 // The user may be in a folder that is no checkout at all.
	entries := 0
	_ = filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
		entries++
		switch name := filepath.Base(file); {
		case entries > maxEntries:
			return fs.SkipAll
		case err != nil: // The other folders may still be readable.
		case name == "go.mod" && isModule(filepath.Dir(file)):
			modules = append(modules, filepath.Dir(file))
		case entry.IsDir() && file != top && (name[0] == '.' || name == "vendor" || name == "node_modules"):
			return fs.SkipDir
		}
		return nil
	})
	return modules
}
