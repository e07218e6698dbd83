package toolexec

import (
	"cmp"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"
)

// An importConfig tells a tool where the compiled packages are.
type importConfig struct {
	text     string
	renamed  map[string]string // from the path in the source to the real one
	archives map[string]string // by real path
}

func readImportConfig(path string) (*importConfig, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c := &importConfig{text: string(text), renamed: make(map[string]string), archives: make(map[string]string)}
	for line := range strings.Lines(c.text) {
		verb, pair, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch from, to, _ := strings.Cut(pair, "="); verb {
		case "importmap":
			c.renamed[from] = to
		case "packagefile":
			c.archives[from] = to
		}
	}
	return c, nil
}

func (c *importConfig) importer() types.Importer {
	exports := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		archive, ok := c.archives[path]
		if !ok {
			return nil, fmt.Errorf("package %s was not compiled", path)
		}
		return os.Open(archive)
	})
	return importerFunc(func(path string) (*types.Package, error) {
		return exports.Import(cmp.Or(c.renamed[path], path))
	})
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }
