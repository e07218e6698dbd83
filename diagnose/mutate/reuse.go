package mutate

// This file decides whether the result of an earlier campaign still holds. Each result is stored with two
// digests, and holds if either is unchanged.
//
// The "used" digest covers what the result's runs have used: the functions that they have executed (the tests
// among them), all declarations other than functions, the files that they have opened in the module, and the
// settings of the build. So a new test, or an edit of one function, leaves most results valid.
//
// But what a test executes can depend on timing, and so that digest can change by itself. The "full" digest
// covers all functions, executed or not. It keeps a result valid if nothing at all has been edited.
//
// Digests are stored in the journal. A change to what goes into them, or to its order, loses every stored result.

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
)

// A digest is the first eight bytes of a SHA-256 sum. A function is identified by the digest of its source.
type digest uint64

func truncateSum(sum [sha256.Size]byte) digest { return digest(binary.BigEndian.Uint64(sum[:])) }

// digestOf returns the digest of the values as package fmt prints them.
func digestOf(values ...any) digest {
	return truncateSum(sha256.Sum256(fmt.Appendln(nil, values...)))
}

// maxHashedFileSize is the size above which a file's size and time of modification stand for its content.
const maxHashedFileSize = 64 << 20

// digestOfFile returns the digest of a file's content, or of a folder's entries.
// It returns zero for a file that does not exist, such as a file that a test has made in its own box.
func digestOfFile(file string) digest {
	info, err := os.Stat(file)
	switch {
	case err != nil:
		return 0
	case info.IsDir():
		entries, _ := os.ReadDir(file)
		return digestOf(entries)
	case !info.Mode().IsRegular() || info.Size() > maxHashedFileSize:
		return digestOf(info.Size(), info.ModTime().UnixNano())
	}
	data, _ := os.ReadFile(file)
	return truncateSum(sha256.Sum256(data))
}

// fileDigests caches the results of [digestOfFile] by path.
type fileDigests map[string]digest

func (d fileDigests) get(file string) digest {
	if _, known := d[file]; !known {
		d[file] = digestOfFile(file)
	}
	return d[file]
}

// computeDigests sets the digests of a package and of its tests, after its baseline has run in box.
// It changes inputs.
func (c *campaign) computeDigests(pkg *testPackage, box *sandbox.Box, inputs testInputs) {
	files := make(fileDigests)
	openedByAny := make(map[string]digest)
	for _, t := range pkg.testsAndMain() {
		opened := make(map[string]digest)
		for _, file := range c.filesOpenedBy(t, pkg, box) {
			if content := files.get(file); content != 0 {
				opened[c.relativePath(file)] = content
				delete(inputs.files, file) // a change of this file concerns only the tests that open it
			}
		}
		t.digest = digestOf(t.name, slices.Sorted(maps.Keys(t.executed)), opened)
		maps.Copy(openedByAny, opened)
	}
	inputs.files[filepath.Join(c.mutation.Root, "go.mod")] = true
	inputs.files[filepath.Join(c.mutation.Root, "go.work")] = true
	shared := c.sharedInputs(pkg, inputs, files)
	pkg.sharedDigest = digestOf(shared, pkg.testMain.digest)
	pkg.fullDigest = digestOf(shared, pkg.functionOf, openedByAny)
}

// filesOpenedBy returns the paths in the user's module that a test has opened in the baseline, which ran in box.
func (c *campaign) filesOpenedBy(t *topLevelTest, pkg *testPackage, box *sandbox.Box) []string {
	var files []string
	for _, run := range t.baselineRuns {
		for _, call := range run.ExternalCalls() {
			if call.Backend != rt.FileSystem {
				continue
			}
			file := call.Text
			if !filepath.IsAbs(file) {
				file = filepath.Join(pkg.binary.PackageDir, file)
			}
			if original, inModule := c.originalPath(box, file); inModule {
				files = append(files, original)
			}
		}
	}
	return files
}

// sharedInputs returns the values on which every test of a package may depend, ready for [digestOf].
func (c *campaign) sharedInputs(pkg *testPackage, inputs testInputs, files fileDigests) []any {
	values := []any{
		c.mutation.Settings, c.config.Args, pkg.binary.Args,
		c.config.Timeout, c.config.Memory, c.config.InPlace, c.config.Permit,
		inputs.variables,
	}
	for _, file := range slices.Sorted(maps.Keys(inputs.files)) {
		info, err := os.Stat(file)
		if err != nil {
			continue
		}
		values = append(values, c.relativePath(file))
		if opened := inputs.files[file]; opened || !info.IsDir() { // of an unopened folder, only its existence counts
			values = append(values, files.get(file))
		}
	}
	for _, probed := range pkg.binary.Table.Packages() {
		values = append(values, probed.Rest)
		for _, file := range c.mutation.Assets[probed.Path] {
			values = append(values, c.relativePath(file), files.get(file))
		}
	}
	return values
}

// testsUsed returns the tests of one package on which the result in entry depends. For a survivor, these are all
// tests that are run with it. A kill depends only on the tests up to the last one that had begun.
func (c *campaign) testsUsed(reach packageReach, entry journalEntry) []*topLevelTest {
	tests := c.testsToRun(reach)
	if !entry.hasKiller() {
		return tests
	}
	if entry.RanAllTests {
		tests = withoutExcluded(reach.pkg.tests)
	}
	last := slices.IndexFunc(tests, func(t *topLevelTest) bool { return t.name == entry.LastTest })
	return tests[:last+1]
}

// usedDigest returns the digest of what the result in entry depends on, according to this campaign's baseline.
// A kill depends only on the killer's package.
func (c *campaign) usedDigest(m *Mutant, entry journalEntry) digest {
	values := []any{m.ID, m.Commands}
	for _, reach := range m.reach {
		if entry.hasKiller() && entry.Killer.Package != reach.pkg.binary.ImportPath {
			continue
		}
		values = append(values, reach.pkg.sharedDigest, reach.pkg.testMain.excluded)
		for _, t := range c.testsUsed(reach, entry) {
			values = append(values, t.digest)
		}
	}
	return digestOf(values...)
}

// fullDigest returns the digest of everything that any result of a mutant could depend on.
func (c *campaign) fullDigest(m *Mutant) digest {
	values := []any{m.ID, m.Commands, c.config.AllTests}
	for _, pkg := range c.packages {
		values = append(values, pkg.fullDigest)
		for _, t := range pkg.testsAndMain() {
			if t.excluded {
				values = append(values, t.name)
			}
		}
	}
	return digestOf(values...)
}

// extraFunctions returns the functions that a run with a mutant has executed, but that neither the given tests
// nor TestMain execute in the baseline. The result depends on these functions, yet the used digest does not
// cover them.
func (p *testPackage) extraFunctions(run *suite.ProcessResult, tests []*topLevelTest) []digest {
	var extra []digest
	seen := make(map[digest]bool)
	for _, result := range append([]*suite.Test{run.Outside}, run.Tests...) {
		if !result.IsTopLevel() {
			continue
		}
		for statement := range result.Reached() {
			function := p.functionOf[statement]
			if function == 0 || seen[function] || p.testMain.executed[function] {
				continue
			}
			seen[function] = true
			if !slices.ContainsFunc(tests, func(t *topLevelTest) bool { return t.executed[function] }) {
				extra = append(extra, function)
			}
		}
	}
	return extra
}

// reuseResult gives a mutant its last result from the journal, if that result still holds.
func (c *campaign) reuseResult(j *journal, m *Mutant) {
	entry, known := j.earlier[m.ID]
	if known && c.stillHolds(m, entry) {
		m.Result = entry.Result
		m.Reused = true
	}
}

// stillHolds reports whether nothing has changed on which a mutant's stored result depends.
func (c *campaign) stillHolds(m *Mutant, entry journalEntry) bool {
	if entry.FullDigest == c.fullDigest(m) {
		return true
	}
	// An edited function has a new digest, so its old digest is in no binary.
	wasEdited := func(function digest) bool {
		return !slices.ContainsFunc(m.reach, func(r packageReach) bool { return slices.Contains(r.pkg.functionOf, function) })
	}
	return entry.UsedDigest == c.usedDigest(m, entry) && !slices.ContainsFunc(entry.ExtraFunctions, wasEdited)
}
