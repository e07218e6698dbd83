package recordstore

import (
	"slices"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// ListWithCommands is like [List]. It adds the runs of commands that were given in a folder above
// the module and have started a program of the module, as a script does that starts several services.
func ListWithCommands(folder string) ([]Run, error) {
	root := paths.LookupRoots(folder)[0]
	entries, err := readEntries()
	var runs []Run
	for _, e := range keptEntries(entries) {
		isAbove := len(e.Command) > 0 && paths.Within(root, paths.Resolve(e.Dir))
		if run := e.run(); e.hasRoot(root) || isAbove && run.hasStartedProgramIn(root) {
			runs = append(runs, run)
		}
	}
	return runs, err
}

// hasStartedProgramIn reports whether some process of a command has had its main package in or below a folder.
func (r Run) hasStartedProgramIn(folder string) bool {
	isMain := func(p *site.Package) bool {
		return p.Path == "main" && p.Dir != "" && paths.Within(paths.Resolve(p.Dir), folder)
	}
	return slices.ContainsFunc(recordfile.Parts(r.Path), func(part recordfile.Part) bool {
		tables, err := (&recordfile.Tail{Path: part.Path}).Record(nil) // this reads no entry
		return err == nil && slices.ContainsFunc(tables.Programs(), func(p *recordfile.Program) bool {
			return slices.ContainsFunc(p.Table.Packages(), isMain)
		})
	})
}
