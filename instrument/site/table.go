package site

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rtsearch/rtsearch/agent"
)

// A Table holds the sites of a program. It is safe for concurrent use, except for [Table.Add] and [Table.Warn].
type Table struct {
	packages []*Package // only the packages in scope
	warnings []string
	lacking  HookSet // the groups in which a hook could not be added
	tested   string  // see [Table.Tested]

	advice      string // see [Package.Advice]
	needsAdvice bool   // the build has left out something that another toolchain might allow

	supplement Supplement // zero if the binary has none

	byFirstID map[ID]*Package
	sums      map[string][sha256.Size]byte // of each file in scope, by its path
	embedded  map[string][sha256.Size]byte // likewise for the embedded files, which are not in scope
	folders   map[string]bool              // the folders of the packages in scope
	untrimmed map[string]string            // the same folders, by the names that -trimpath gives them

	// These indexes are made when they are first needed.
	calls       func() map[Position][]*Call
	relocations func() relocationIndex
	absent      func() absentSource
}

// NewTable joins packages into a table. The table keeps the packages, and may change them.
func NewTable(packages []*Package) (*Table, error) {
	t := &Table{
		byFirstID: make(map[ID]*Package),
		sums:      make(map[string][sha256.Size]byte),
		embedded:  make(map[string][sha256.Size]byte),
		folders:   make(map[string]bool),
		untrimmed: make(map[string]string),
	}
	probed := make(map[string]bool) // by path
	declared := make(map[QualifiedName]Position)
	for _, p := range packages {
		t.warnings = append(t.warnings, p.Unhooked...)
		t.lacking |= p.Lacks
		t.tested = cmp.Or(t.tested, p.Tested)
		t.advice = cmp.Or(t.advice, p.Advice)
		t.needsAdvice = t.needsAdvice || p.Failure != "" || len(p.Unhooked) > 0 && IsStandard(p.Path)
		if p.Supplement != nil {
			t.supplement = *p.Supplement
		}
		if p.Library {
			continue
		}
		if err := t.addPackage(p); err != nil {
			return nil, err
		}
		probed[p.Path] = p.Failure == ""
		for _, constant := range p.Exported {
			declared[QualifiedName{p.Path, constant.Name}] = constant.Position
		}
	}
	for _, s := range t.All() {
		s.Origin = s.Origin || slices.ContainsFunc(s.From, func(path string) bool { return !probed[path] })
		if s.Imported != (QualifiedName{}) {
			s.Declared = declared[s.Imported]
		}
	}
	t.resetIndexes()
	return t, nil
}

// Add adds the packages of a plugin's table, except for the packages that the plugin shares with its host.
func (t *Table) Add(plugin *Table) error {
	defer t.resetIndexes()
	t.supplement.Outlines = append(t.supplement.Outlines, plugin.supplement.Outlines...)
	t.supplement.Texts = append(t.supplement.Texts, plugin.supplement.Texts...)
	for _, p := range plugin.packages {
		if shared := t.byFirstID[FirstID(p.Path)]; shared != nil && shared.Path == p.Path {
			continue
		}
		if err := t.addPackage(p); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) addPackage(p *Package) error {
	first := FirstID(p.Path)
	if other := t.byFirstID[first]; other != nil && other.Path != p.Path {
		return fmt.Errorf("packages %s and %s have the same site ids; take one out of the scope", other.Path, p.Path)
	}
	t.packages = append(t.packages, p)
	t.byFirstID[first] = p
	for _, f := range p.Files {
		t.sums[f.Path] = f.Sum
		t.folders[cmp.Or(p.Dir, filepath.Dir(f.Path))] = true
	}
	for _, f := range p.Embedded {
		t.embedded[f.Path] = f.Sum
	}
	if p.TrimmedDir != "" {
		t.untrimmed[p.TrimmedDir] = p.Dir
	}
	return nil
}

// resetIndexes has the indexes made again when they are next needed.
func (t *Table) resetIndexes() {
	t.calls = sync.OnceValue(t.indexCalls)
	t.relocations = sync.OnceValue(t.indexRelocations)
	t.absent = sync.OnceValue(t.findAbsentSource)
}

// Tested returns the import path of the package whose tests the program runs, or "" if it is no test binary.
func (t *Table) Tested() string { return t.tested }

// Packages returns the packages in scope.
func (t *Table) Packages() []*Package { return t.packages }

// All yields every site with its id, including the sites that have no probe.
func (t *Table) All() iter.Seq2[ID, *Site] {
	return func(yield func(ID, *Site) bool) {
		for _, p := range t.packages {
			first := FirstID(p.Path)
			for i := range p.Sites {
				if !yield(first+ID(i), &p.Sites[i]) {
					return
				}
			}
		}
	}
}

// split returns the package that an id belongs to, which may be nil, and the id's index within the package.
func (t *Table) split(id ID) (p *Package, index int) {
	index = int(id % MaxPerPackage)
	return t.byFirstID[id-ID(index)], index
}

// Site returns the site with the given id, or nil.
func (t *Table) Site(id ID) *Site {
	if p, index := t.split(id); p != nil && index < len(p.Sites) {
		return &p.Sites[index]
	}
	return nil
}

// ErrorSite returns the element of [Package.Errors] with the given id, or nil.
func (t *Table) ErrorSite(id ID) *Site {
	if p, index := t.split(id); p != nil && index < len(p.Errors) {
		return &p.Errors[index]
	}
	return nil
}

// Constants returns the ids of the constant sites whose value matches, in ascending order. The probe
// of a constant passes no value, so the agent is given this list. It is an error if the agent has no room for it.
func (t *Table) Constants(matches func(string) bool) ([]ID, error) {
	var ids []ID
	for id, s := range t.All() {
		if s.Constant && matches(s.Value) {
			ids = append(ids, id)
		}
	}
	if len(ids) > agent.MaxSites {
		return nil, fmt.Errorf("the text is in more than %d constants; search for a longer one", agent.MaxSites)
	}
	slices.Sort(ids)
	return ids, nil
}

// Count returns how many sites have a probe, and how many do not.
func (t *Table) Count() (probed, unprobed int) {
	for _, s := range t.All() {
		if s.Unprobed == "" {
			probed++
		} else {
			unprobed++
		}
	}
	return probed, unprobed
}

// InScope reports whether a file is in the folder of a package in scope,
// or has been compiled into such a package through an overlay.
func (t *Table) InScope(file string) bool {
	_, compiled := t.sums[file]
	return compiled || t.folders[filepath.Dir(file)]
}

// Edited reports whether a file that the table lists has been changed or removed since it was compiled.
// The file may be Go source, or an embedded file that has a checksum. A file that is absent has not been edited.
func (t *Table) Edited(path string) bool {
	sum := cmp.Or(t.sums[path], t.embedded[path])
	if sum == [sha256.Size]byte{} || t.IsAbsent(path) {
		return false
	}
	src, err := os.ReadFile(path)
	return err != nil || sha256.Sum256(src) != sum
}

// Warn adds warnings to the list that [Table.Warnings] returns.
func (t *Table) Warn(warnings ...string) { t.warnings = append(t.warnings, warnings...) }

// Warnings returns, for the user to read, what the build had to leave out and why: hooks, and the probes of
// whole packages. It also returns the warnings that [Table.Warn] has added.
func (t *Table) Warnings() []string {
	warnings := slices.Clone(t.warnings)
	for _, p := range t.packages {
		if p.Failure != "" {
			warnings = append(warnings, "package "+p.Path+" has no probes: "+p.Failure)
		}
	}
	if t.needsAdvice && t.advice != "" {
		warnings = append(warnings, t.advice)
	}
	return warnings
}
