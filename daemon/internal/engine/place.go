package engine

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// checkBeforeRestart returns an error if the present program shows that a new one would refuse
// a query. It returns the compiled query, which has to be checked again when the new program is built.
func (e *Engine) checkBeforeRestart(q api.Query) (_ *query.Compiled, err error) {
	q.At, err = e.completeLine(q.At)
	if err != nil {
		return nil, err
	}
	compiled, err := session.CompileQuery(q)
	if err == nil && e.isCommand() { // Nothing is known of the builds that the new command will run.
		return nil, session.CheckPlaceInBinaries(nil, compiled)
	}
	if err != nil || e.session == nil {
		return compiled, err
	}
	refusal := e.session.CheckPlace(compiled)
	if refusal != nil && !e.snapshot.isEdited() { // An edit may have brought the line into the program.
		return nil, refusal
	}
	return compiled, nil
}

// completeLine is like resolveLine. But if the program's folder has no such file, it takes a
// relative file for the end of a path, as messages abbreviate it. Only one path may end that way.
func (e *Engine) completeLine(line api.Line) (api.Line, error) {
	resolved := e.resolveLine(line)
	if !filepath.IsLocal(line.File) || exists(resolved.File) {
		return resolved, nil
	}
	paths := pathsEndingIn(e.filesInScope(), line.File)
	if len(paths) == 0 {
		// No table lists a template that is read from the disk, or a file of a child that has yet to start.
		paths = pathsEndingIn(filesBelow(cmp.Or(e.config.Dir, e.config.Options.Dir)), line.File)
	}
	const maxListed = 8
	switch {
	case len(paths) == 0:
		return line, api.Errorf(api.CodeInvalidParams, "there is no file %s", line.File)
	case len(paths) == 1:
		return api.Line{File: paths[0], Line: line.Line}, nil
	case len(paths) > maxListed:
		paths = append(paths[:maxListed], "…")
	}
	return line, api.Errorf(api.CodeInvalidParams, "%s may be any of %s; give more of its path", line.File, strings.Join(paths, ", "))
}

// filesInScope returns the paths of the Go files in scope, of the files that they embed, and of the muted files.
func (e *Engine) filesInScope() []string {
	paths := slices.Collect(maps.Keys(e.snapshot))
	for _, line := range e.State().Muted {
		paths = append(paths, line.File)
	}
	if e.session == nil || e.isCommand() {
		return paths
	}
	for _, p := range slices.Concat(e.series.Packages(), e.session.Current().Table().Packages()) {
		for _, file := range slices.Concat(p.Files, p.Embedded) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// filesBelow returns the absolute paths of the files below a folder, except in hidden folders and among
// dependencies. It gives up and returns nil if there are very many, because the program is stopped meanwhile.
func filesBelow(dir string) (paths []string) {
	const maxFiles = 100_000
	root, _ := filepath.Abs(dir) // With no current folder, the walk finds nothing.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch name := filepath.Base(path); {
		case err != nil: // The other folders may still be readable.
		case len(paths) == maxFiles:
			paths = nil
			return fs.SkipAll
		case !entry.IsDir():
			paths = append(paths, path)
		case path != root && (strings.HasPrefix(name, ".") || name == "node_modules" || name == "vendor"):
			return fs.SkipDir
		}
		return nil
	})
	return paths
}

// pathsEndingIn returns the distinct paths that end with the elements of name, sorted.
func pathsEndingIn(paths []string, name string) []string {
	suffix := string(filepath.Separator) + filepath.Clean(name)
	paths = slices.DeleteFunc(paths, func(path string) bool { return !strings.HasSuffix(path, suffix) })
	slices.Sort(paths)
	return slices.Compact(paths)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
