package mutate

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
)

// A result holds for as long as all that its run has used is the same: the functions that it has
// executed, the tests among them, all declarations that are no functions, the files that it has
// opened in the tree, and the settings of the build. So a new test leaves most results as they are.
//
// What a test executes can depend on timing. So a result also holds if nothing at all has changed.

// A digest is the start of a SHA-256.
type digest uint64

func shorten(sum [sha256.Size]byte) digest { return digest(binary.BigEndian.Uint64(sum[:])) }

func sumOf(values ...any) digest { return shorten(sha256.Sum256(fmt.Appendln(nil, values...))) }

// sumUp gives a subject and its tests their sums.
func (c *campaign) sumUp(s *subject, box *sandbox.Box, in inputs) {
	files := make(map[string]digest)
	sumFile := func(file string) digest {
		if _, known := files[file]; !known {
			files[file] = sumOfFile(file)
		}
		return files[file]
	}
	everOpened := make(map[string]digest)
	for _, t := range s.withOutside() {
		opened := make(map[string]digest)
		for _, run := range t.runs {
			for _, command := range run.ExternalCalls() {
				file := command.Text
				if !filepath.IsAbs(file) {
					file = filepath.Join(s.binary.PackageDir, file)
				}
				if file, ok := c.original(box, file); ok && command.Backend == agent.FileSystem && sumFile(file) != 0 {
					opened[c.path(file)] = sumFile(file)
					delete(in.files, file)
				}
			}
		}
		t.sum = sumOf(t.name, slices.Sorted(maps.Keys(t.executed)), opened)
		maps.Copy(everOpened, opened)
	}
	parts := []any{c.Settings, c.Args, s.binary.Args, c.Timeout, c.Memory, c.InPlace, c.Permit, in.variables}
	in.files[filepath.Join(c.Root, "go.mod")], in.files[filepath.Join(c.Root, "go.work")] = true, true
	for _, file := range slices.Sorted(maps.Keys(in.files)) { // which no test is known to have opened
		if info, err := os.Stat(file); err == nil && info.IsDir() && !in.files[file] {
			parts = append(parts, c.path(file))
		} else if err == nil {
			parts = append(parts, c.path(file), sumFile(file))
		}
	}
	for _, p := range s.binary.Table.Packages() {
		parts = append(parts, p.Rest)
		for _, file := range c.Assets[p.Path] {
			parts = append(parts, c.path(file), sumFile(file))
		}
	}
	s.sum, s.total = sumOf(parts, s.outside.sum), sumOf(parts, s.functions, everOpened)
}

// maxRead is the size above which a file is known by its time.
const maxRead = 64 << 20

// sumOfFile returns zero for one that is not there, as when a test has made it.
func sumOfFile(file string) digest {
	switch info, err := os.Stat(file); {
	case err != nil:
		return 0
	case info.IsDir():
		entries, _ := os.ReadDir(file)
		return sumOf(entries)
	case !info.Mode().IsRegular() || info.Size() > maxRead:
		return sumOf(info.Size(), info.ModTime().UnixNano())
	}
	data, _ := os.ReadFile(file)
	return shorten(sha256.Sum256(data))
}

// relied returns the tests of a package that a result relies on.
func (c *campaign) relied(r reach, e entry) []*test {
	tests := c.selected(r)
	if e.Killer.Package == "" {
		return tests
	} else if e.Whole {
		tests = trusted(r.subject.tests)
	}
	return tests[:1+slices.IndexFunc(tests, func(t *test) bool { return t.name == e.Last })]
}

// basis sums up what the baseline says that a result has used.
func (c *campaign) basis(m *Mutant, e entry) digest {
	parts := []any{m.ID, m.Commands}
	for _, r := range m.reach {
		if e.Killer.Package == "" || e.Killer.Package == r.binary.ImportPath {
			parts = append(parts, r.sum, r.outside.barred)
			for _, t := range c.relied(r, e) {
				parts = append(parts, t.sum)
			}
		}
	}
	return sumOf(parts...)
}

// total sums up all that a result could have used.
func (c *campaign) total(m *Mutant) digest {
	parts := []any{m.ID, m.Commands, c.AllTests}
	for _, s := range c.subjects {
		parts = append(parts, s.total)
		for _, t := range s.withOutside() {
			if t.barred {
				parts = append(parts, t.name)
			}
		}
	}
	return sumOf(parts...)
}

// beyond returns the functions that a mutant has led to, and that some tests do not run without it.
func (s *subject) beyond(p *suite.ProcessResult, tests []*test) (functions []digest) {
	seen := make(map[digest]bool)
	for _, run := range append([]*suite.Test{p.Outside}, p.Tests...) {
		if !run.IsTopLevel() {
			continue
		}
		for i := range run.Reached() {
			if f := s.functions[i]; f != 0 && !seen[f] && !s.outside.executed[f] {
				seen[f] = true
				if !slices.ContainsFunc(tests, func(t *test) bool { return t.executed[f] }) {
					functions = append(functions, f)
				}
			}
		}
	}
	return functions
}

// reuse gives a mutant its last result, if that still holds.
func (c *campaign) reuse(j *journal, m *Mutant) {
	e, known := j.entries[m.ID]
	gone := func(f digest) bool {
		return !slices.ContainsFunc(m.reach, func(r reach) bool { return slices.Contains(r.functions, f) })
	}
	m.Reused = known && (e.Total == c.total(m) || e.Basis == c.basis(m, e) && !slices.ContainsFunc(e.Also, gone))
	if m.Reused {
		m.Result = e.Result
	}
}
