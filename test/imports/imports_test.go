// Package imports checks the shape of the module: which way imports point, and which packages are public.
// docs/design.md describes the same shape in words.
package imports

import (
	"bytes"
	"encoding/json"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/rtsearch/rtsearch/"
	delve  = "github.com/go-delve/delve"
)

// layers lists the folders from the top to the bottom. A package belongs to the longest folder that holds it.
// It may import packages of the same folder and of lower layers, but not of the other folders in its layer.
var layers = [][]string{
	{"cmd", "test", "examples", "scripts"},
	{"internal/cli"},
	{"daemon", "diagnose/explain", "diagnose/localize", "diagnose/monkey", "diagnose/mutate", "diagnose/trace", "diagnose/where"},
	{"diagnose/internal"},
	{"internal/render"},
	{"internal/answer", "internal/recordstore"},
	{"internal/recordfile", "internal/subreaper"},
	{"instrument"},
	{"internal", "agent"},
	{"internal/shown"},
}

// publicPackages are the only packages that other modules may import.
var publicPackages = []string{"daemon/api", "daemon/client"}

// A listedPackage is what "go list" says of a package. Paths within the module lack the module's prefix.
type listedPackage struct {
	ImportPath string
	Name       string
	Dir        string
	GoFiles    []string
	Imports    []string // direct imports
	Deps       []string // direct and indirect imports
}

// listed holds the results of listPackages, by operating system.
var listed = make(map[string][]listedPackage)

// listPackages returns the module's packages as they are built for the given operating system.
func listPackages(t *testing.T, goos string) []listedPackage {
	t.Helper()
	if packages := listed[goos]; packages != nil {
		return packages
	}
	list := exec.Command("go", "list", "-json=ImportPath,Name,Dir,GoFiles,Imports,Deps", "../../...")
	list.Env = append(os.Environ(), "GOOS="+goos)
	list.Stderr = t.Output()
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	var packages []listedPackage
	decoder := json.NewDecoder(bytes.NewReader(output))
	for decoder.More() {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	if len(packages) == 0 {
		t.Fatal("go list has found no package")
	}
	listed[goos] = packages
	return packages
}

// forEachPackage calls check with each package of the module, and its path within the module.
// Files for one operating system can have imports of their own, so each system is a subtest.
func forEachPackage(t *testing.T, check func(t *testing.T, path string, p listedPackage)) {
	for _, goos := range []string{"linux", "darwin", "windows"} {
		t.Run(goos, func(t *testing.T) {
			for _, p := range listPackages(t, goos) {
				check(t, strings.TrimPrefix(p.ImportPath, module), p)
			}
		})
	}
}

// inFolder reports whether the import path is one of the folders, or lies below one of them.
func inFolder(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return strings.HasPrefix(path+"/", folder+"/")
	})
}

// layerOf returns the folder in layers that a package belongs to, and the index of that folder's layer.
func layerOf(t *testing.T, path string) (folder string, layer int) {
	t.Helper()
	for i, folders := range layers {
		for _, candidate := range folders {
			if inFolder(path, candidate) && len(candidate) > len(folder) {
				folder = candidate
				layer = i
			}
		}
	}
	if folder == "" {
		t.Fatalf("%s is in no layer; add its folder to the list in this file and to docs/design.md", path)
	}
	return folder, layer
}

func TestImportsPointDown(t *testing.T) {
	forEachPackage(t, func(t *testing.T, path string, p listedPackage) {
		folder, layer := layerOf(t, path)
		for _, imported := range p.Imports {
			imported, ours := strings.CutPrefix(imported, module)
			if !ours {
				continue
			}
			importedFolder, importedLayer := layerOf(t, imported)
			if importedFolder != folder && importedLayer <= layer {
				t.Errorf("%s imports %s, which is not in a lower layer", path, imported)
			}
		}
	})
}

func TestOnlyTheDaemonImportsDelve(t *testing.T) {
	forEachPackage(t, func(t *testing.T, path string, p listedPackage) {
		if inFolder(path, "daemon/internal", "test/bench") {
			return
		}
		for _, imported := range p.Imports {
			if inFolder(imported, delve) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
	})
}

func TestPublicPackagesNeedNoAgentRewriterOrDebugger(t *testing.T) {
	forEachPackage(t, func(t *testing.T, path string, p listedPackage) {
		if !slices.Contains(publicPackages, path) {
			return
		}
		for _, dependency := range p.Deps {
			if inFolder(dependency, module+"agent", module+"instrument", delve) {
				t.Errorf("%s depends on %s", path, dependency)
			}
		}
	})
}

// Go's rule for internal folders cannot hide a package such as instrument, which the other top-level folders import.
// Such a package has to warn its readers itself.
func TestOtherPackagesAreInternalOrSaySo(t *testing.T) {
	for _, p := range listPackages(t, "linux") {
		path := strings.TrimPrefix(p.ImportPath, module)
		importable := p.Name != "main" && len(p.GoFiles) > 0 && !slices.Contains(strings.Split(path, "/"), "internal")
		if !importable || slices.Contains(publicPackages, path) {
			continue
		}
		if !strings.Contains(packageComment(t, p), "not for import") {
			t.Errorf(`the package comment of %s does not say that the package is "not for import"`, path)
		}
	}
}

// packageComment returns the package's comment as one line.
func packageComment(t *testing.T, p listedPackage) string {
	t.Helper()
	var words []string
	for _, name := range p.GoFiles {
		const mode = parser.PackageClauseOnly | parser.ParseComments
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, mode)
		if err != nil {
			t.Fatal(err)
		}
		words = append(words, strings.Fields(file.Doc.Text())...)
	}
	return strings.Join(words, " ")
}
