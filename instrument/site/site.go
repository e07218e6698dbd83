// Package site describes the places in a program's source that rtsearch can
// watch, and stores that description in the program's binary.
package site

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rtsearch/rtsearch/agent"
)

// An ID names a site within a program. It joins a hash of the package's path
// to the site's index, so each package is numbered, and cached, on its own.
type ID uint64

const indexBits = 24

// MaxPerPackage is the largest number of sites in a package.
const MaxPerPackage = 1 << indexBits

// FirstID returns the id of the first site of the package with the given path.
func FirstID(path string) ID {
	sum := sha256.Sum256([]byte(path))
	return ID(binary.BigEndian.Uint64(sum[:])) &^ (MaxPerPackage - 1)
}

// NamePrefix starts each name that probes add to a program.
const NamePrefix = "_rtsearch"

// A Type says how a site holds its text.
type Type string

// The types of site.
const (
	String    Type = "string"
	Bytes     Type = "bytes"
	Interface Type = "interface" // which holds a string or bytes
)

// A Site is an expression that is evaluated at run time, and may hold a text.
type Site struct {
	File               string // absolute; //line directives do not count
	Line               int
	Column             int    // in bytes, from 1
	EndLine, EndColumn int    // just past its last byte
	Expr               string // its source, cut short if it is long
	Type               Type

	// Origin says that the value is made here, or enters the scope here.
	Origin bool
	// From lists the packages that the value may come from. If one of them is
	// out of scope, a [Table] makes the site an origin.
	From []string

	Constant bool // the site always yields Value
	Value    string

	// Unprobed says why the site has no probe. It is empty if it has one.
	Unprobed string
}

// A File is a source file as it was compiled.
type File struct {
	Path string
	Sum  [sha256.Size]byte
	// Replaces is the file that this one stands in for, under the go command's -overlay. Stacks name that file.
	Replaces string
}

// A Package holds the sites of one package in scope.
type Package struct {
	Path  string // as the compiler knows it: "main" for a command
	Files []File
	// Dir is its folder, and TrimmedDir the name that -trimpath gives that, if any.
	Dir, TrimmedDir string
	Relocations     []Relocation

	Sites []Site // in the order of their ids
	Calls []Call
	// Branches come with Sites, if the build asks for them.
	Branches []Branch
	// Statements take the place of Sites in a build that records tests. They have only a place and
	// a source, which ends where a block of other statements starts.
	Statements []Site

	// These come with Statements, in a build for mutation.
	Mutants   []Mutant
	Functions []Function
	Rest      [sha256.Size]byte // the sum of all other declarations, and of the signatures of methods

	Failure string // why the package was compiled unchanged, if it was

	// Unhooked has a warning for each hook that the package should have, and has not.
	Unhooked []string
	// Lacks has the groups that those hooks belong to.
	Lacks HookSet
	// Library says that the package is not in scope, and is stored for those warnings alone.
	Library bool
}

// A Table holds the sites of a program. It is safe for concurrent use, except for [Table.Add] and [Table.Warn].
type Table struct {
	packages    []*Package
	warnings    []string
	lacking     HookSet
	folders     map[string]bool
	trimmed     map[string]string // the folders, by their trimmed names
	calls       func() map[Position][]*Call
	relocations func() relocationIndex
	byID        map[ID]*Package
	sums        map[string][sha256.Size]byte
}

// NewTable joins packages, which it takes over, into a table.
func NewTable(packages []*Package) (*Table, error) {
	t := &Table{folders: make(map[string]bool), trimmed: make(map[string]string), byID: make(map[ID]*Package), sums: make(map[string][sha256.Size]byte)}
	probed := make(map[string]bool)
	for _, p := range packages {
		t.warnings = append(t.warnings, p.Unhooked...)
		t.lacking |= p.Lacks
		if p.Library {
			continue
		}
		if err := t.addPackage(p); err != nil {
			return nil, err
		}
		probed[p.Path] = p.Failure == ""
	}
	for _, s := range t.All() {
		s.Origin = s.Origin || slices.ContainsFunc(s.From, func(path string) bool { return !probed[path] })
	}
	t.index()
	return t, nil
}

// Add adds the packages of a plugin that the table does not have yet.
func (t *Table) Add(plugin *Table) error {
	defer t.index()
	for _, p := range plugin.packages {
		if shared := t.byID[FirstID(p.Path)]; shared != nil && shared.Path == p.Path {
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
	if other := t.byID[first]; other != nil && other.Path != p.Path {
		return fmt.Errorf("packages %s and %s have the same site ids; take one out of the scope", other.Path, p.Path)
	}
	t.packages, t.byID[first] = append(t.packages, p), p
	for _, f := range p.Files {
		t.sums[f.Path], t.folders[cmp.Or(p.Dir, filepath.Dir(f.Path))] = f.Sum, true
	}
	if p.TrimmedDir != "" {
		t.trimmed[p.TrimmedDir] = p.Dir
	}
	return nil
}

// index has the indexes of the packages made again when they are next needed.
func (t *Table) index() {
	t.calls = sync.OnceValue(t.indexCalls)
	t.relocations = sync.OnceValue(t.indexRelocations)
}

// Warn adds to the table's [Table.Warnings].
func (t *Table) Warn(warnings ...string) { t.warnings = append(t.warnings, warnings...) }

// Packages returns the packages in scope.
func (t *Table) Packages() []*Package { return t.packages }

// All yields every site, those without a probe too.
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

// Site returns the site with the given id, or nil.
func (t *Table) Site(id ID) *Site {
	index := id % MaxPerPackage
	if p := t.byID[id-index]; p != nil && int(index) < len(p.Sites) {
		return &p.Sites[index]
	}
	return nil
}

// Constants returns the constant sites whose value matches, sorted, as the agent needs them.
func (t *Table) Constants(matches func(string) bool) (ids []ID, _ error) {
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

// Count returns how many sites have a probe, and how many have none.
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

// Warnings names the packages that were compiled unchanged and the hooks that were left out, and says why.
func (t *Table) Warnings() []string {
	warnings := slices.Clone(t.warnings)
	for _, p := range t.packages {
		if p.Failure != "" {
			warnings = append(warnings, "package "+p.Path+" has no probes: "+p.Failure)
		}
	}
	return warnings
}

// Edited reports whether a file in scope now differs from what was compiled.
func (t *Table) Edited(path string) bool {
	sum, ok := t.sums[path]
	if !ok {
		return false
	}
	src, err := os.ReadFile(path)
	return err != nil || sha256.Sum256(src) != sum
}
