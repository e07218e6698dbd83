package rewrite

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/position"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// load reads, parses and type-checks a package.
func load(config Config) (*unit.Package, error) {
	pkg := &unit.Package{
		Fset:     token.NewFileSet(),
		Info:     syntax.NewInfo(),
		Standard: config.Standard,
		Table:    &site.Package{Path: config.Path},
		FirstID:  site.FirstID(config.Path),
	}
	mapper := &position.Mapper{
		Table:     pkg.Table,
		WorkDir:   config.WorkDir,
		Overlay:   config.Overlay,
		FrameFile: config.FrameFile,
	}
	var trees []*ast.File
	for _, path := range config.Files {
		src, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		tree, err := syntax.ParseFile(pkg.Fset, path, src)
		if err != nil {
			return nil, err
		}
		tokens := pkg.Fset.File(tree.FileStart)
		trees = append(trees, tree)
		pkg.Files = append(pkg.Files, &unit.File{
			Pkg:       pkg,
			Path:      path,
			Src:       src,
			Syntax:    tree,
			Tokens:    tokens,
			Positions: mapper.NewFile(tokens, tree, src),
		})
	}
	pkg.Prefix = unusedPrefix(pkg.Files)

	checker := config.checker()
	checked, err := checker.Check(config.Path, pkg.Fset, trees, pkg.Info.Info)
	if err != nil {
		return nil, err
	}
	pkg.Types = checked
	return pkg, nil
}

// checker returns the settings with which the package is type-checked.
func (c Config) checker() types.Config {
	return types.Config{GoVersion: syntax.KnownVersion(c.GoVersion), Importer: c.Importer, Sizes: c.Sizes}
}

// unusedPrefix returns a prefix for added names that occurs in none of the files.
func unusedPrefix(files []*unit.File) string {
	prefix := site.NamePrefix
	for slices.ContainsFunc(files, func(f *unit.File) bool { return bytes.Contains(f.Src, []byte(prefix)) }) {
		prefix += "_"
	}
	return prefix
}
