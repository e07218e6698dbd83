package mcp

// This file finds the folder that a call means. A client often starts the server in a folder that is not the module's.

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/paths"
)

// resolveFolder returns the absolute path of a folder that is named from base, given the parameter that names it.
func resolveFolder(base, folder, parameter string) (string, error) {
	dir := filepath.Clean(environ.PathIn(base, folder))
	switch {
	case folder == "":
		return base, nil
	case !paths.IsDir(dir):
		return "", misusef("%s is not a folder. Give %s as an absolute path, or relative to %s.", dir, parameter, base)
	}
	return dir, nil
}

// buildFolder returns the folder in which to build a package, if the agent has named no folder.
func (s *server) buildFolder(pkg string) (string, error) {
	path := environ.PathIn(s.Dir, strings.TrimSuffix(pkg, "/..."))
	isInModule := pkg != "" && paths.IsDir(path) && paths.InModule(path)
	switch {
	case isInModule && !paths.Within(paths.Resolve(path), paths.Resolve(s.Dir)) && filepath.IsAbs(pkg):
		return paths.Roots(path)[0], nil
	case isInModule || paths.InModule(s.Dir) || strings.HasSuffix(pkg, ".go") || strings.Contains(pkg, "@"):
		return s.Dir, nil
	case len(s.folders) > 0:
		return s.folders[0], nil
	}
	modules := modulesBelow(s.Dir)
	const maxListed = 10
	switch len(modules) {
	case 0:
		return "", misusef("%s is not in a Go module. Give dir, the absolute path of the folder with go.mod.", s.Dir)
	case 1:
		return filepath.Join(s.Dir, modules[0]), nil
	}
	return "", misusef("%s is not in a Go module. Give dir, such as: %s.", s.Dir, strings.Join(modules[:min(len(modules), maxListed)], ", "))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// modulesBelow returns the relative paths of the modules that are one or two levels below a folder, unless they are hidden.
func modulesBelow(dir string) (modules []string) {
	for _, pattern := range []string{"[^.]*/go.mod", "[^.]*/[^.]*/go.mod"} {
		files, _ := fs.Glob(os.DirFS(dir), pattern) // It fails only for a bad pattern.
		for _, file := range files {
			modules = append(modules, filepath.Dir(file))
		}
	}
	return modules
}

// noteFolder makes a folder the latest that the agent has worked in.
func (s *server) noteFolder(dir string) {
	s.folders = slices.DeleteFunc(s.folders, func(other string) bool { return other == dir })
	s.folders = slices.Insert(s.folders, 0, dir)
}

// nameFilesFrom makes the result name the files of a program that is in dir. A relative name
// must mean the same to the agent's other tools, so it starts at the server's folder if the program is below that.
func (c *call) nameFilesFrom(dir string) {
	c.data.Dir = dir
	if paths.Within(dir, c.Dir) {
		c.data.Dir = c.Dir
	}
}

// locate returns the path of a file that the agent has named, as a result has or else from a program's folder.
// If there is no such file, it returns the name as it is.
func (s *server) locate(file string) string {
	dirs := slices.Concat([]string{s.Dir}, s.folders)
	if s.latest != nil {
		dirs = append(dirs, s.latest.run.Dir)
	}
	if len(s.programs) > 0 && !paths.Within(s.programs[0].dir, s.Dir) {
		dirs = slices.Insert(dirs, 0, s.programs[0].dir)
	}
	for _, dir := range dirs {
		if path := filepath.Clean(environ.PathIn(dir, file)); exists(path) {
			return path
		}
	}
	return file
}
