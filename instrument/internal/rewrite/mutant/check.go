package mutant

import (
	"bytes"
	"errors"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/rtsearch/rtsearch/instrument/internal/operator"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// A compileError is a syntax error or a type error in a source with mutants.
type compileError struct {
	position     token.Position // in that source, whatever its line directives say
	originalLine int            // as the line directives give it
	message      string
}

// check parses and type-checks the package, with the given sources in the place of the files that have their
// paths. If any file has a syntax error, check returns only the first syntax error of each file.
func check(pkg *unit.Package, sources map[string][]byte, checker types.Config) []compileError {
	fset := token.NewFileSet()
	var found []compileError
	add := func(pos token.Pos, message string) {
		found = append(found, compileError{
			position:     fset.PositionFor(pos, false),
			originalLine: fset.Position(pos).Line,
			message:      message,
		})
	}

	var trees []*ast.File
	for _, f := range pkg.Files {
		src, changed := sources[f.Path]
		if !changed {
			src = f.Src
		}
		tree, err := syntax.ParseFile(fset, f.Path, src)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			// The list is sorted by the positions that the line directives give.
			first := slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
			add(tree.FileStart+token.Pos(first.Pos.Offset), first.Msg)
		}
		trees = append(trees, tree)
	}
	if len(found) > 0 {
		return found
	}

	checker.Error = func(err error) {
		// A message that starts with a tab only continues the previous error.
		if typeError, ok := errors.AsType[types.Error](err); ok && typeError.Msg[0] != '\t' {
			add(typeError.Pos, typeError.Msg)
		}
	}
	_, _ = checker.Check(pkg.Types.Path(), fset, trees, nil) // checker.Error gets every error
	return found
}

// suspects returns the faults to blame for an error in src, which is the latest rendering of the file. They are
// the faults of the label that the error is in, or else the faults on its line, or else all the file's faults.
func (f *file) suspects(src []byte, e compileError) []*operator.Fault {
	if index := labelAt(f.Pkg, src, e.position.Offset); index >= 0 {
		return f.labeled[index]
	}
	var onLine, all []*operator.Fault
	for _, s := range f.switches {
		all = append(all, s.faults...)
		if f.Tokens.Position(s.From).Line <= e.originalLine && e.originalLine <= f.Tokens.Position(s.To).Line {
			onLine = append(onLine, s.faults...)
		}
	}
	if len(onLine) > 0 {
		return onLine
	}
	return all
}

// labelAt returns the index of the label that is open at an offset in src, or -1. See [renderer.label].
func labelAt(pkg *unit.Package, src []byte, offset int) int {
	start := []byte(labelStart(pkg))
	at := bytes.LastIndex(src[:offset], start)
	if at < 0 {
		return -1
	}
	number, _, _ := bytes.Cut(src[at+len(start):], []byte(" "))
	index, err := strconv.Atoi(string(number))
	if err != nil {
		return -1
	}
	return index
}
