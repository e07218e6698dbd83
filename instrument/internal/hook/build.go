package hook

import (
	"bytes"
	"embed"
	"go/version"
	"path"
	"regexp"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Build holds the facts about a build that decide which hooks each package gets.
type Build struct {
	GoVersion string       // as "go env GOVERSION" prints it
	GOOS      string       // the system that the program is built for
	Sets      site.HookSet // the groups of hooks that the build asks for, besides the hooks of every build
}

var releaseName = regexp.MustCompile(`go1\.\d+`)

// Release returns the major release in the name of a toolchain, such as "go1.26". Vendors and
// experiments add to that name, as in "go1.26.8 (Red Hat 1.26.8-1.el9)", which package go/version rejects.
func Release(goVersion string) string { return releaseName.FindString(goVersion) }

// A plan lists what one build does to one package.
type plan struct {
	hooks []plannedHook
	files []spec.File

	sets    site.HookSet // the groups that the hooks and the files belong to
	library spec.Library // the library that they come from
}

// A plannedHook is a hook together with the groups of its table.
type plannedHook struct {
	spec.Hook
	set site.HookSet
}

// plan selects the hooks and the files that the build gives to a package.
func (b Build) plan(from []spec.Library, pkg string) (p plan) {
	for _, library := range from {
		for _, table := range library.Tables {
			if !b.Sets.Has(table.Set) || table.Systems != nil && !slices.Contains(table.Systems, b.GOOS) {
				continue
			}
			before := p.size()
			for _, h := range table.Hooks {
				if h.Package == pkg && b.releaseGets(h) {
					p.hooks = append(p.hooks, plannedHook{h, table.Set})
				}
			}
			for _, f := range table.Files {
				if f.Package == pkg {
					p.files = append(p.files, f)
				}
			}
			if p.size() > before {
				p.sets |= table.Set
				p.library = library
			}
		}
	}
	return p
}

func (p plan) size() int { return len(p.hooks) + len(p.files) }

// releaseGets reports whether a hook is meant for the build's release of Go.
func (b Build) releaseGets(h spec.Hook) bool {
	release := Release(b.GoVersion)
	return (h.Since == "" || version.Compare(release, h.Since) >= 0) &&
		(h.Until == "" || version.Compare(release, h.Until) <= 0)
}

// Changes reports whether the package with the given import path gets any hook or added file.
func (b Build) Changes(pkg string) bool { return b.plan(libraries, pkg).size() > 0 }

// AddedFiles returns the files to compile together with a package's own files, by name.
func (b Build) AddedFiles(pkg string) map[string][]byte {
	files := make(map[string][]byte)
	for _, f := range b.plan(libraries, pkg).files {
		files[f.Name] = addedSource(f)
	}
	return files
}

var (
	packageClause = regexp.MustCompile(`(?m)^package \w+`)
	majorVersion  = regexp.MustCompile(`/v\d+$`)
)

// addedSource returns the text of an added file, with the package clause of the package that it is added to.
// The name of that package must be the last element of its import path, apart from a major version.
func addedSource(f spec.File) []byte {
	src, err := readEmbedded(f.Folder, "added/"+f.Name)
	if err != nil {
		panic(err) // a table names a file that is not embedded
	}
	name := path.Base(majorVersion.ReplaceAllString(f.Package, ""))
	return packageClause.ReplaceAll(src, []byte("package "+name))
}

// readEmbedded returns an embedded source file with LF at the ends of its lines, even if git has converted them to CRLF.
func readEmbedded(folder embed.FS, name string) ([]byte, error) {
	src, err := folder.ReadFile(name)
	return bytes.ReplaceAll(src, []byte("\r\n"), []byte("\n")), err
}
