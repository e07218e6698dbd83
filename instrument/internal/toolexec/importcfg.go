package toolexec

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"strings"
)

// An importConfig is the file that the -importcfg flag of the compiler or the linker
// names. It tells the tool where the compiled packages are, in lines such as these:
//
//	importmap golang.org/x/net/idna=vendor/golang.org/x/net/idna
//	packagefile vendor/golang.org/x/net/idna=/tmp/go-build1/b002/_pkg_.a
type importConfig struct {
	// text is the whole file. It is kept so that a copy can be written with the agent's
	// packages added, which must not lose the kinds of line that are not parsed here.
	text string

	importMap map[string]string // the real path of a package, by the path that an import declaration has
	archives  map[string]string // the file of a compiled package, by the package's real path
}

// readImportConfig reads and parses the import configuration in a file.
func readImportConfig(path string) (*importConfig, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c := &importConfig{text: string(text), importMap: make(map[string]string), archives: make(map[string]string)}
	for line := range strings.Lines(c.text) {
		verb, pair, _ := strings.Cut(strings.TrimSpace(line), " ")
		key, value, _ := strings.Cut(pair, "=")
		switch verb {
		case "importmap":
			c.importMap[key] = value
		case "packagefile":
			c.archives[key] = value
		}
	}
	return c, nil
}

// importer returns an importer that reads the types of packages from the
// archives in c, so that the rewriter sees the same imports as the compiler.
func (c *importConfig) importer() types.Importer {
	fset := token.NewFileSet()
	loaded := map[string]*types.Package{"unsafe": types.Unsafe}
	return importerFunc(func(path string) (*types.Package, error) {
		path = cmp.Or(c.importMap[path], path)
		if pkg := loaded[path]; pkg != nil && pkg.Complete() {
			return pkg, nil
		}
		archive, ok := c.archives[path]
		if !ok {
			return nil, fmt.Errorf("package %s was not compiled", path)
		}
		return readTypes(archive, path, fset, loaded)
	})
}

// importerFunc makes a function into a [types.Importer].
type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }
