package hook

import (
	"bytes"
	"go/version"
	"regexp"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Build is what decides which hooks a package gets.
type Build struct {
	GoVersion string       // as "go env GOVERSION" prints it
	GOOS      string       // of the program
	Sets      site.HookSet // the groups that it has, besides the hooks of every build
}

var releaseName = regexp.MustCompile(`go1\.\d+`)

// Release returns the major release in the name of a toolchain. Vendors and experiments add
// to that name, as in "go1.26.8 (Red Hat 1.26.8-1.el9)", which package version rejects.
func Release(goVersion string) string { return releaseName.FindString(goVersion) }

// has reports whether the build gets a hook.
func (b Build) has(h Hook) bool {
	release := Release(b.GoVersion)
	return b.Sets.Has(h.set) &&
		(h.systems == nil || slices.Contains(h.systems, b.GOOS)) &&
		(h.Since == "" || version.Compare(release, h.Since) >= 0) &&
		(h.Until == "" || version.Compare(release, h.Until) <= 0)
}

// Changes reports whether a package gets any hook or file.
func (b Build) Changes(pkg string) bool {
	return len(b.filesOf(pkg)) > 0 || slices.ContainsFunc(Table, func(h Hook) bool { return h.Package == pkg && b.has(h) })
}

// SetsIn returns the groups of the build that change a package. Builds that agree on them share the compiled package.
func (b Build) SetsIn(pkg string) (sets site.HookSet) {
	for _, h := range Table {
		if h.Package == pkg && b.has(h) {
			sets |= h.set
		}
	}
	for _, f := range b.filesOf(pkg) {
		sets |= f.set
	}
	return sets
}

// An addedFile is a file of the folder "added" that joins a package with hooks.
type addedFile struct {
	pkg, name string
	set       site.HookSet
	systems   []string // the values of GOOS that get it; all if empty
}

var addedFiles = []addedFile{
	{pkg: "runtime", name: "bridge.go"},
	{pkg: "runtime", name: "join.go", systems: unix},
	{pkg: "runtime", name: "mapped.go", systems: unix},
	{pkg: "runtime", name: "plugin.go", systems: unix},
	{pkg: "runtime", name: "orphan.go", systems: []string{"linux"}},

	{pkg: "runtime", name: "cover_runtime.go", set: site.CoverHooks},
	{pkg: "runtime", name: "cover_join.go", set: site.CoverHooks, systems: unix},
	{pkg: "database/sql", name: "cover_sql.go", set: site.CoverHooks},
	{pkg: "github.com/jackc/pgx/v4", name: "cover_sql.go", set: site.CoverHooks},
	{pkg: "github.com/jackc/pgx/v5", name: "cover_sql.go", set: site.CoverHooks},

	{pkg: "runtime", name: "branch_join.go", set: site.BranchHooks, systems: unix},

	{pkg: "runtime", name: "mutant.go", set: site.MutantHooks},

	{pkg: "syscall", name: "sandbox_syscall.go", set: site.IsolationHooks, systems: unix},
	{pkg: "syscall", name: "sandbox_syscall_linux.go", set: site.IsolationHooks, systems: []string{"linux"}},
	{pkg: "syscall", name: "sandbox_syscall_darwin.go", set: site.IsolationHooks, systems: []string{"darwin"}},
	{pkg: "net", name: "sandbox_net.go", set: site.IsolationHooks, systems: unix},

	{pkg: "runtime", name: "monkey_runtime.go", set: site.MonkeyHooks},
	{pkg: "os", name: "monkey_os.go", set: site.MonkeyHooks},
	{pkg: "net", name: "monkey_net.go", set: site.MonkeyHooks},
	{pkg: "net/http", name: "monkey_http.go", set: site.MonkeyHooks},
	{pkg: "encoding/json", name: "monkey_json.go", set: site.MonkeyHooks},
}

func (b Build) filesOf(pkg string) (files []addedFile) {
	for _, f := range addedFiles {
		if f.pkg == pkg && b.Sets.Has(f.set) && (f.systems == nil || slices.Contains(f.systems, b.GOOS)) {
			files = append(files, f)
		}
	}
	return files
}

// AddedFiles returns the files to add to a package with hooks, by name.
func (b Build) AddedFiles(pkg string) map[string][]byte {
	files := make(map[string][]byte)
	for _, f := range b.filesOf(pkg) {
		src, _ := source.ReadFile("added/" + f.name) // it is embedded
		if strings.Contains(pkg, "/pgx/") {          // which shares a file with database/sql
			src = bytes.Replace(src, []byte("\npackage sql\n"), []byte("\npackage pgx\n"), 1)
		}
		files[f.name] = src
	}
	return files
}
