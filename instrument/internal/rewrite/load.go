package rewrite

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"slices"
	"sync"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A pkg is a package being rewritten.
type pkg struct {
	Config
	*flow
	fset      *token.FileSet
	files     []*file
	info      *types.Info
	checked   *types.Package
	agent     string // the name under which the files import the agent
	firstID   site.ID
	table     *site.Package
	originals map[string]*original // by path
	callIndex map[ast.Node]int     // into table.Calls
	holdsText map[*types.Interface]bool
	textTypes func() []types.Type
	scope     map[string]bool        // the answers of InScope
	reached   map[ast.Node]int       // the place of each in table.Statements
	compared  map[ast.Expr]bool      // the conversions to a string that are only compared
	grown     map[*ast.CallExpr]bool // the appends whose probe also notes their write
	marked    map[ast.Stmt]bool      // the statements that a mark follows
	marks     uint64                 // how many marks there are
}

// load parses, checks and analyses a package.
func load(config Config) (*pkg, error) {
	p := &pkg{
		Config:    config,
		fset:      token.NewFileSet(),
		agent:     site.NamePrefix,
		firstID:   site.FirstID(config.Path),
		table:     &site.Package{Path: config.Path},
		originals: make(map[string]*original),
		callIndex: make(map[ast.Node]int),
		holdsText: make(map[*types.Interface]bool),
		scope:     make(map[string]bool),
		reached:   make(map[ast.Node]int),
		compared:  make(map[ast.Expr]bool),
		grown:     make(map[*ast.CallExpr]bool),
		marked:    make(map[ast.Stmt]bool),
		info: &types.Info{
			Types:        make(map[ast.Expr]types.TypeAndValue),
			Instances:    make(map[*ast.Ident]types.Instance),
			Defs:         make(map[*ast.Ident]types.Object),
			Uses:         make(map[*ast.Ident]types.Object),
			Implicits:    make(map[ast.Node]types.Object),
			Selections:   make(map[*ast.SelectorExpr]*types.Selection),
			Scopes:       make(map[ast.Node]*types.Scope),
			FileVersions: make(map[*ast.File]string),
		},
	}
	var trees []*ast.File
	for _, path := range config.Files {
		src, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		tree, err := parser.ParseFile(p.fset, path, src, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		trees = append(trees, tree)
		tokens := p.fset.File(tree.FileStart)
		p.files = append(p.files, &file{pkg: p, path: path, src: src, syntax: tree, tokens: tokens, positions: newPositions(tokens, tree)})
	}
	for slices.ContainsFunc(p.files, func(f *file) bool { return bytes.Contains(f.src, []byte(p.agent)) }) {
		p.agent += "_"
	}
	checker := types.Config{GoVersion: config.GoVersion, Importer: config.Importer, Sizes: config.Sizes}
	var err error
	if p.checked, err = checker.Check(config.Path, p.fset, trees, p.info); err != nil {
		return nil, err
	}
	if !config.Statements {
		p.flow = analyse(p.fset, p.checked, trees, p.info)
	}
	p.textTypes = sync.OnceValue(p.findTextTypes)
	return p, nil
}
