package site

// A binary may be built on one system and searched on another. So the stored form of a table has
// slashes in its paths, as the debug information has, and a decoded table has the separator of this system.

import "path/filepath"

// convertPaths replaces each path of a file or a folder in the package by the result of convert.
// It does nothing on a system whose separator is the slash.
func (p *Package) convertPaths(convert func(string) string) {
	if filepath.Separator == '/' {
		return
	}
	converted := make(map[string]string) // a package has many sites in few files
	p.visitPaths(func(paths ...*string) {
		for _, path := range paths {
			if _, seen := converted[*path]; !seen {
				converted[*path] = convert(*path)
			}
			*path = converted[*path]
		}
	})
}

// visitPaths calls visit with the address of each field that holds the path of a file or a folder.
func (p *Package) visitPaths(visit func(...*string)) {
	visit(&p.Dir)
	for _, files := range [][]File{p.Files, p.Embedded} {
		for i := range files {
			visit(&files[i].Path, &files[i].Replaces)
		}
	}
	for _, sites := range [][]Site{p.Sites, p.Errors, p.Tags, p.Statements} {
		for i := range sites {
			visit(&sites[i].File, &sites[i].Declared.File)
		}
	}
	for i := range p.Calls {
		visit(&p.Calls[i].File, &p.Calls[i].Declared.File, &p.Calls[i].FrameFile)
	}
	for i := range p.Branches {
		visit(&p.Branches[i].File, &p.Branches[i].Declared.File)
	}
	for i := range p.Relocations {
		visit(&p.Relocations[i].File, &p.Relocations[i].FrameFile)
	}
	for i := range p.Exported {
		visit(&p.Exported[i].Position.File)
	}
	for i := range p.Mutants {
		visit(&p.Mutants[i].File)
	}
	if s := p.Supplement; s != nil {
		visit(&s.Toolchain.GOROOT, &s.Toolchain.GOMODCACHE)
		for i := range s.Outlines {
			visit(&s.Outlines[i].Path)
		}
		for i := range s.Texts {
			visit(&s.Texts[i].Path)
		}
	}
}
