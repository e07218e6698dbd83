package hook

// A library may be written for a newer release of Go than the parser in rtsearch. After syntax that it does not know,
// the parser cannot be trusted to find the end of a function. So such syntax is hidden from it, and it starts again.

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
)

// declarationStart matches the start of a top-level declaration in a file that has been through gofmt.
var declarationStart = regexp.MustCompile(`(?m)^(func|var|type|const) `)

// parseKnown parses a file without the parts that have syntax errors. It leaves out the body of a function if the
// error is there, and otherwise the whole declaration. It also returns the offset at which each such body opens.
// A real syntax error is left for the compiler to report.
func parseKnown(fset *token.FileSet, path string, src []byte) (_ *ast.File, hiddenBodies []int) {
	for {
		tree, err := parser.ParseFile(fset, path, src, parser.SkipObjectResolution)
		list, _ := errors.AsType[scanner.ErrorList](err)
		if len(list) == 0 {
			return tree, hiddenBodies
		}
		// The list is sorted by the positions that line directives give.
		at := slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset }).Pos.Offset
		start, end := declarationAround(src, at)
		if opening, closing := lastBraces(src[start:end]); bytes.HasPrefix(src[start:], []byte("func ")) && start+opening < at {
			hiddenBodies = append(hiddenBodies, start+opening)
			start, end = start+opening+1, start+closing
		}
		if start == 0 || len(bytes.TrimSpace(src[start:end])) == 0 {
			return tree, hiddenBodies // hiding that part would not help
		}
		src = slices.Concat(src[:start], blank(src[start:end]), src[end:])
	}
}

// declarationAround returns the bounds of the top-level declaration that has an offset, with the comments that follow it.
func declarationAround(src []byte, offset int) (start, end int) {
	for _, bounds := range declarationStart.FindAllIndex(src, -1) {
		if bounds[0] > offset {
			return start, bounds[0]
		}
		start = bounds[0]
	}
	return start, len(src)
}

// lastBraces returns the offsets of the pair of braces that closes last in some source. If there is none, they are past its end.
func lastBraces(src []byte) (opening, closing int) {
	opening, closing = len(src), len(src)
	file := token.NewFileSet().AddFile("", -1, len(src))
	var s scanner.Scanner
	s.Init(file, src, nil, 0)
	var open []int
	for pos, kind, _ := s.Scan(); kind != token.EOF; pos, kind, _ = s.Scan() {
		switch last := len(open) - 1; {
		case kind == token.LBRACE:
			open = append(open, file.Offset(pos))
		case kind == token.RBRACE && last >= 0:
			opening, closing, open = open[last], file.Offset(pos), open[:last]
		}
	}
	return opening, closing
}

// blank returns as many bytes of white space as text has, with the same lines.
func blank(text []byte) []byte {
	blanked := bytes.Repeat([]byte(" "), len(text))
	for i, b := range text {
		if b == '\n' {
			blanked[i] = b
		}
	}
	return blanked
}
