package recordstore

// This file chooses among the runs of all modules.

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/paths"
)

// ListAll is like [List], for all of the user's runs.
func ListAll() ([]Run, error) { return listByRoot(func(string) bool { return true }) }

// BelongsTo reports whether [List] has the run for a folder.
func (r Run) BelongsTo(folder string) bool {
	return slices.Contains(r.roots(), paths.LookupRoots(folder)[0])
}

// SharesRoot reports whether two runs belong to one module or workspace.
func (r Run) SharesRoot(other Run) bool {
	theirs := other.roots()
	return slices.ContainsFunc(r.roots(), func(root string) bool { return slices.Contains(theirs, root) })
}

// Select returns the runs that some choices stand for. A choice is the name of a program, or an absolute
// folder in or below which a program was started or has its source. It is an error if one stands for no run.
func Select(runs []Run, choices []string) ([]Run, error) {
	for _, choice := range choices {
		switch {
		case slices.ContainsFunc(runs, func(r Run) bool { return r.isChosenBy(choice) }):
		case filepath.IsAbs(choice):
			return nil, fmt.Errorf("no program in %s has a record", choice)
		case len(runs) == 0:
			return nil, fmt.Errorf("there is no record of %q", choice)
		default:
			return nil, fmt.Errorf("there is no record of %q; the names are: %s", choice, strings.Join(names(runs), " "))
		}
	}
	return slices.DeleteFunc(slices.Clone(runs), func(r Run) bool { return !slices.ContainsFunc(choices, r.isChosenBy) }), nil
}

func (r Run) isChosenBy(choice string) bool {
	if !filepath.IsAbs(choice) {
		return r.Name == choice
	}
	folder := paths.Resolve(choice)
	return paths.Within(paths.Resolve(r.Dir), folder) || paths.Within(paths.Resolve(r.PackageDir), folder)
}

// names returns the names of the programs of some runs, sorted and each once.
func names(runs []Run) (all []string) {
	for _, run := range runs {
		all = append(all, run.Name)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
