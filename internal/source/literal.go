package source

import (
	"go/scanner"
	"go/token"
	"strconv"
	"strings"
)

// Literals lists the string literals of a Go file, in their order.
type Literals []Literal

// A Literal is a string literal, with the physical line on which it starts.
type Literal struct {
	Line  int
	Value string
	IsRaw bool
}

// MaxDeclaration is how many lines below its name the literals of a named constant are looked for.
const MaxDeclaration = 1000

// ScanLiterals returns the string literals of a Go file.
func ScanLiterals(src []byte) (literals Literals) {
	file := token.NewFileSet().AddFile("", -1, len(src))
	var s scanner.Scanner
	s.Init(file, src, nil, 0)
	for {
		pos, tok, text := s.Scan()
		if tok == token.EOF {
			return literals
		}
		if value, err := strconv.Unquote(text); tok == token.STRING && err == nil {
			const followLineDirectives = false
			literals = append(literals, Literal{file.PositionFor(pos, followLineDirectives).Line, value, text[0] == '`'})
		}
	}
}

// Line returns the line on which the byte at an offset of a value is written,
// if the value is made of literals that start on the lines from first to last.
func (literals Literals) Line(first, last int, value string, offset int) (line int, ok bool) {
	covered := 0 // how much of the value the earlier literals account for
	for _, l := range literals {
		if l.Line < first || l.Line > last || l.Value == "" {
			continue
		}
		// Another literal on the same line may be any part of the value, so a short one must follow on without a gap.
		const minApart = 8
		at := strings.Index(value[covered:], l.Value)
		if at < 0 || at > 0 && len(l.Value) < minApart {
			continue
		}
		start := covered + at
		if offset < start {
			break
		}
		if offset >= start+len(l.Value) {
			covered = start + len(l.Value)
			continue
		}
		if l.IsRaw {
			return l.Line + strings.Count(l.Value[:offset-start], "\n"), true
		}
		return l.Line, true
	}
	return 0, false
}
