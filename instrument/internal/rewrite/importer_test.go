package rewrite

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/rtsearch/rtsearch/agent"
)

// A sourceImporter type-checks imported packages from source, so that the tests never wait
// for the go command. It knows the agent, and the stubs in testdata/imports.txtar.
type sourceImporter struct {
	fset     *token.FileSet
	stubs    map[string][]byte         // by import path
	packages map[string]*types.Package // by import path
}

func newSourceImporter(t *testing.T) *sourceImporter {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "imports.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	im := &sourceImporter{
		fset:     token.NewFileSet(),
		stubs:    make(map[string][]byte),
		packages: map[string]*types.Package{"unsafe": types.Unsafe},
	}
	for _, file := range archive.Files {
		im.stubs[file.Name] = file.Data
	}
	return im
}

func (im *sourceImporter) Import(path string) (*types.Package, error) {
	if pkg := im.packages[path]; pkg != nil {
		return pkg, nil
	}
	files, err := im.parse(path)
	if err != nil {
		return nil, err
	}
	// Errors are ignored, because the agent uses parts of the runtime that its stub does not have.
	checker := types.Config{Importer: im, IgnoreFuncBodies: true, Error: func(error) {}}
	im.packages[path], _ = checker.Check(path, im.fset, files, nil)
	return im.packages[path], nil
}

func (im *sourceImporter) parse(path string) ([]*ast.File, error) {
	sources, err := im.sources(path)
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for name, src := range sources {
		file, err := parser.ParseFile(im.fset, name, src, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// sources returns the files of a package, by name.
func (im *sourceImporter) sources(path string) (map[string][]byte, error) {
	if stub, ok := im.stubs[path]; ok {
		return map[string][]byte{path: stub}, nil
	}
	if strings.HasPrefix(path, agent.ImportPath) {
		return agent.Sources(path)
	}
	return nil, fmt.Errorf("testdata/imports.txtar has no package %s", path)
}
