package hook

// The tests in this file apply the hooks to the real source of their libraries, and type-check the result together
// with the added files. They stand in for the compiler, which would need minutes to build the standard library.

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/library"
	"github.com/rtsearch/rtsearch/instrument/site"
)

var long = flag.Bool("long", false, "also check other systems, and download and check other releases of Go and third-party libraries")

// otherToolchains has one toolchain of each further release of Go that rtsearch supports.
var otherToolchains = []string{"go1.25.14", "go1.27.3", "go1.28rc1"}

// buildSets has the groups of hooks of each kind of build.
// Each kind is checked by itself, since a hook might call a file that only another kind adds.
var buildSets = []site.HookSet{
	0,
	site.CoverHooks,
	site.CoverHooks | site.MutantHooks | site.IsolationHooks,
	site.BranchHooks | site.IsolationHooks,
	site.CoverHooks | site.MonkeyHooks | site.IsolationHooks,
}

func TestHooksFitTheStandardLibrary(t *testing.T) {
	sets := []site.HookSet{allSets}
	if !testing.Short() {
		sets = buildSets
	}
	checkStandard(t, loadStandard(t, "GOOS=linux"), sets...)
}

func TestHooksFitEachReleaseAndSystem(t *testing.T) {
	if !*long {
		t.Skip("the test needs -long")
	}
	for _, toolchain := range append([]string{runtime.Version()}, otherToolchains...) {
		for _, goos := range []string{"linux", "darwin", "windows"} {
			t.Run(toolchain+"/"+goos, func(t *testing.T) {
				env := []string{"GOOS=" + goos}
				if toolchain != runtime.Version() {
					env = append(env, "GOTOOLCHAIN="+toolchain)
				}
				checkStandard(t, loadStandard(t, env...), buildSets...)
			})
		}
	}
}

func TestHooksFitTheStatedVersionsOfLibraries(t *testing.T) {
	if !*long {
		t.Skip("the test needs -long")
	}
	standardSource := loadStandard(t)
	for _, l := range library.All {
		for _, version := range []string{l.Oldest, l.Newest} {
			t.Run(l.Module+"@"+version, func(t *testing.T) {
				var module struct{ Dir string }
				if err := json.Unmarshal(runGo(t, nil, "mod", "download", "-json", l.Module+"@"+version), &module); err != nil {
					t.Fatal(err)
				}
				tree := standardSource.withModule(t, l.Module, module.Dir, packagesOf(l))
				for _, sets := range []site.HookSet{0, allSets} {
					newChecker(t, tree, sets).checkAll(packagesOf(l))
				}
			})
		}
	}
}

func checkStandard(t *testing.T, tree *sourceTree, sets ...site.HookSet) {
	for _, set := range sets {
		newChecker(t, tree, set).checkAll(packagesOf(standard))
	}
}

// runGo runs the go command outside any module, with further environment variables, and returns its output.
func runGo(t *testing.T, env []string, args ...string) []byte {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir = t.TempDir()
	cmd.Env = slices.Concat(os.Environ(), []string{"CGO_ENABLED=0"}, env)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v: %s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return out
}

// A sourceTree locates the packages of one toolchain for one system.
type sourceTree struct {
	GOVERSION, GOOS, GOARCH string

	packages map[string]*sourcePackage // by import path
	fset     *token.FileSet
	parsed   map[string]*ast.File // the files without hooks, by path, which checkers share
}

// A sourcePackage holds the fields of a package that go list reports.
type sourcePackage struct {
	ImportPath, Dir  string
	GoFiles, Imports []string
}

// loadStandard lists the standard library that the go command has with further environment variables.
func loadStandard(t *testing.T, env ...string) *sourceTree {
	tree := &sourceTree{packages: make(map[string]*sourcePackage), fset: token.NewFileSet(), parsed: make(map[string]*ast.File)}
	if err := json.Unmarshal(runGo(t, env, "env", "-json", "GOVERSION", "GOOS", "GOARCH"), tree); err != nil {
		t.Fatal(err)
	}
	listing := json.NewDecoder(bytes.NewReader(runGo(t, env, "list", "-json=ImportPath,Dir,GoFiles,Imports", "std")))
	for listing.More() {
		p := new(sourcePackage)
		if err := listing.Decode(p); err != nil {
			t.Fatal(err)
		}
		tree.packages[p.ImportPath] = p
	}
	return tree
}

// withModule returns a copy of the tree that also has some packages of the module in dir.
func (tree sourceTree) withModule(t *testing.T, module, dir string, paths []string) *sourceTree {
	tree.packages = maps.Clone(tree.packages)
	for _, path := range paths {
		p, err := build.ImportDir(filepath.Join(dir, strings.TrimPrefix(path, module)), 0)
		if err != nil {
			t.Fatal(err)
		}
		tree.packages[path] = &sourcePackage{ImportPath: path, Dir: p.Dir, GoFiles: p.GoFiles, Imports: p.Imports}
	}
	return &tree
}

// A checker type-checks packages as one build changes them.
type checker struct {
	t       *testing.T
	tree    *sourceTree
	build   Build
	checked map[string]*types.Package
}

func newChecker(t *testing.T, tree *sourceTree, sets site.HookSet) *checker {
	return &checker{
		t: t, tree: tree,
		build:   Build{GoVersion: tree.GOVERSION, GOOS: tree.GOOS, Sets: sets},
		checked: map[string]*types.Package{"unsafe": types.Unsafe},
	}
}

func (c *checker) errorf(format string, args ...any) {
	c.t.Errorf("with the groups %b: %s", c.build.Sets, fmt.Sprintf(format, args...))
}

// checkAll checks each of the packages that the build changes.
func (c *checker) checkAll(paths []string) {
	for _, path := range paths {
		if c.tree.packages[path] == nil && len(c.build.plan(libraries, path).hooks) == 0 {
			continue // a package of another release
		}
		if _, err := c.Import(path); err != nil {
			c.errorf("%v", err)
		}
	}
}

// Import implements [types.Importer]. It reports the errors in the code that the build adds to the package.
// It ignores all other errors, because the dependencies of third-party libraries are not in the tree.
func (c *checker) Import(path string) (*types.Package, error) {
	if pkg := c.checked[path]; pkg != nil {
		return pkg, nil
	}
	files, addedLines, err := c.load(path)
	if err != nil {
		return nil, err
	}
	config := types.Config{
		Importer:         c,
		Sizes:            types.SizesFor("gc", c.tree.GOARCH),
		IgnoreFuncBodies: len(addedLines) == 0,
		Error: func(err error) {
			at := c.tree.fset.PositionFor(err.(types.Error).Pos, false) //nolint:errorlint // Config.Error promises the type.
			if text, added := addedLines[line{at.Filename, at.Line}]; added {
				c.errorf("%v\n%s", err, text)
			}
		},
	}
	c.checked[path], _ = config.Check(path, c.tree.fset, files, nil)
	return c.checked[path], nil
}

// A line is a physical line of a file.
type line struct {
	file   string
	number int
}

// load parses a package with its hooks and added files. It also returns the text of each line that is new or changed.
func (c *checker) load(path string) (files []*ast.File, addedLines map[line]string, _ error) {
	if slices.Contains(c.build.AgentPackages(), path) {
		sources, err := agent.Sources(path)
		for name, src := range sources {
			files = append(files, c.parse(name, src))
		}
		return files, nil, err
	}
	p := c.tree.packages[path]
	if p == nil {
		p = c.tree.packages["vendor/"+path]
	}
	if p == nil {
		return nil, nil, fmt.Errorf("there is no package %s", path)
	}
	original := make(map[string][]byte)
	for _, name := range p.GoFiles {
		name = filepath.Join(p.Dir, name)
		src, err := os.ReadFile(name)
		if err != nil {
			return nil, nil, err
		}
		original[name] = src
	}
	hooked := maps.Clone(original)
	changed, misfits := c.build.Apply(path, hooked)
	for _, m := range misfits {
		c.errorf("%v", m)
	}
	addedLines = make(map[line]string)
	for _, name := range slices.Sorted(maps.Keys(hooked)) {
		if slices.Contains(changed, name) {
			c.noteChangedLines(addedLines, name, original[name], hooked[name])
			files = append(files, c.parseHooked(name, original[name], hooked[name]))
			continue
		}
		if c.tree.parsed[name] == nil {
			c.tree.parsed[name] = c.parseDeclarations(name, original[name])
		}
		files = append(files, c.tree.parsed[name])
	}
	for name, src := range c.build.AddedFiles(path) {
		for i, text := range strings.Split(string(src), "\n") {
			addedLines[line{name, i + 1}] = text
		}
		file := c.parse(name, src)
		c.checkImports(p, name, file)
		files = append(files, file)
	}
	return files, addedLines, nil
}

// noteChangedLines adds the lines of a hooked file that differ from the original, and checks that no line has moved.
func (c *checker) noteChangedLines(lines map[line]string, name string, original, hooked []byte) {
	before := strings.Split(string(original), "\n")
	after := strings.Split(string(hooked), "\n")[1:] // the first line is a line directive
	if len(after) != len(before) {
		c.t.Fatalf("the hooks in %s change its number of lines", name)
	}
	for i := range after {
		if after[i] != before[i] {
			lines[line{name, i + 2}] = after[i]
		}
	}
}

// checkImports checks that the compiler will find what an added file imports.
// It has only the agent, and the packages that the package's own files import.
func (c *checker) checkImports(p *sourcePackage, name string, file *ast.File) {
	for _, imported := range file.Imports {
		path, _ := strconv.Unquote(imported.Path.Value)
		if path != "unsafe" && !slices.Contains(p.Imports, path) && !slices.Contains(c.build.AgentPackages(), path) {
			c.errorf("%s imports %s, which package %s does not import", name, path, p.ImportPath)
		}
	}
}

func (c *checker) parse(name string, src []byte) *ast.File {
	file, err := parser.ParseFile(c.tree.fset, name, src, parser.SkipObjectResolution)
	if err != nil {
		c.t.Fatal(err)
	}
	return file
}

// parseHooked parses a file with its hooks. If the original has syntax that is newer
// than the parser, the functions with that syntax go unchecked.
func (c *checker) parseHooked(name string, original, hooked []byte) *ast.File {
	if _, err := parser.ParseFile(token.NewFileSet(), name, original, parser.SkipObjectResolution); err == nil {
		return c.parse(name, hooked)
	}
	file, _ := parseKnown(c.tree.fset, name, hooked)
	return file
}

// parseDeclarations parses a file that has no hooks, and drops the bodies of its functions to save time.
// It ignores syntax errors, since the file may be from a newer release of Go than the parser.
func (c *checker) parseDeclarations(name string, src []byte) *ast.File {
	file, _ := parseKnown(c.tree.fset, name, src)
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
	return file
}
