package mutate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rtsearch/rtsearch/internal/permit"
)

// A Report has the results of one call of [Run], or the merged results of all shards.
type Report struct {
	Root  string // the folder of the module, or of the workspace
	Seed  int64
	Shard Shard
	// Plan is a hash of the mutants of all shards, their sources, and the arguments of the tests.
	// Shards can be merged only if they have the same plan.
	Plan string
	// HasUnmutatedPackage says that the build could not plant mutants in some package. A warning names it.
	HasUnmutatedPackage bool

	Mutants []*Mutant         // sorted by file and position
	Sources map[string]string // the text of each file that has one of Mutants, by [Mutant.Path]

	// Selection says which mutants were wanted, if not all of them.
	Selection Selection
	// Untried has the mutants that were not wanted or are in another shard, but only for the files in Sources.
	Untried []Untried

	// Flaky names the tests that have failed with no mutant, and so kill nothing.
	Flaky []TestName
	// Refusals has the first actions that the sandbox has refused the tests.
	Refusals []permit.Refusal
	Warnings []string
}

// warn adds a warning, unless the report has the same warning already.
func (r *Report) warn(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	if !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

// finish gives the report its mutants, which all have a result. It drops the sources and the untried mutants of
// all other files, sorts the report's lists, and removes their duplicates.
func (r *Report) finish(mutants []*Mutant) {
	r.Mutants = slices.SortedFunc(slices.Values(mutants), compareMutants)

	hasMutants := make(map[string]bool) // by path
	isChosen := make(map[string]bool)   // by id
	for _, m := range mutants {
		hasMutants[m.Path] = true
		isChosen[m.ID] = true
		if m.Reused && len(m.Refusals) > 0 { // the sandbox has seen these refusals only in an earlier run
			r.Refusals = append(r.Refusals, m.Refusals[0])
		}
	}
	maps.DeleteFunc(r.Sources, func(path, _ string) bool { return !hasMutants[path] })
	r.Untried = slices.DeleteFunc(r.Untried, func(u Untried) bool { return !hasMutants[u.Path] || isChosen[u.ID] })

	r.Untried = sortAndCompact(r.Untried, compareUntried)
	r.Flaky = sortAndCompact(r.Flaky, compareTestNames)
	r.Refusals = sortAndCompact(r.Refusals, permit.Compare)
}

// sortAndCompact sorts a list in place, and returns it without duplicates.
func sortAndCompact[E comparable](list []E, compare func(a, b E) int) []E {
	slices.SortFunc(list, compare)
	return slices.Compact(list)
}

func compareMutants(a, b *Mutant) int {
	return cmp.Or(
		cmp.Compare(a.Path, b.Path),
		cmp.Compare(a.Line, b.Line),
		cmp.Compare(a.Column, b.Column),
		cmp.Compare(a.Operator, b.Operator),
		cmp.Compare(a.ID, b.ID),
	)
}

func compareUntried(a, b Untried) int {
	return cmp.Or(
		cmp.Compare(a.Path, b.Path),
		cmp.Compare(a.Line, b.Line),
		cmp.Compare(a.Column, b.Column),
		cmp.Compare(a.ID, b.ID),
	)
}

func compareTestNames(a, b TestName) int {
	return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Test, b.Test))
}

// A fileMutants holds the mutants of one file of a report.
type fileMutants struct {
	Path    string
	Mutants []*Mutant
	Untried []Untried
}

// byFile groups the report's mutants by their file, in the order of the paths.
func (r *Report) byFile() []fileMutants {
	var files []fileMutants
	for _, m := range r.Mutants {
		if len(files) == 0 || files[len(files)-1].Path != m.Path {
			untried := slices.DeleteFunc(slices.Clone(r.Untried), func(u Untried) bool { return u.Path != m.Path })
			files = append(files, fileMutants{Path: m.Path, Untried: untried})
		}
		last := &files[len(files)-1]
		last.Mutants = append(last.Mutants, m)
	}
	return files
}
