package explain

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
)

// An entry is a file in the corpus of a fuzz test. Its longest text is the input, and its other values stay.
type entry struct {
	folder, test, name string // the package's, the function's, and its own
	lines              []string
	varied             int    // the line of the input
	kind               string // its type
}

// parseEntry also returns the input. The go command's own parser is internal.
func parseEntry(path, text string) (_ *entry, input string, _ error) {
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), "\n")
	if lines[0] != "go test fuzz v1" {
		return nil, "", errors.New(`it is no entry of a fuzz test, which starts with "go test fuzz v1"`)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, "", err
	}
	corpus := filepath.Dir(path)
	folder, ok := strings.CutSuffix(filepath.Dir(corpus), filepath.FromSlash("/testdata/fuzz"))
	if !ok {
		return nil, "", errors.New("an entry has to be in testdata/fuzz/FuzzName of its package, which says what test it is for")
	}
	e := &entry{folder: folder, test: filepath.Base(corpus), name: filepath.Base(path), lines: lines}
	for i, line := range lines[1:] {
		if strings.TrimSpace(line) == "" {
			continue
		}
		expr, _ := parser.ParseExpr(line)
		call, ok := expr.(*ast.CallExpr)
		if !ok || len(call.Args) != 1 {
			return nil, "", fmt.Errorf("line %d is no value, such as []byte(\"text\")", i+2)
		} else if kind := types.ExprString(call.Fun); kind == "string" || kind == "[]byte" {
			value, err := strconv.Unquote(types.ExprString(call.Args[0]))
			if err != nil {
				return nil, "", fmt.Errorf("line %d has no text in quotes", i+2)
			} else if e.varied == 0 || len(value) > len(input) {
				e.varied, e.kind, input = i+1, kind, value
			}
		}
	}
	if e.varied == 0 {
		return nil, "", errors.New("it has no string and no []byte to vary")
	}
	return e, input, nil
}

// with returns the file with another input.
func (e *entry) with(input string) string {
	lines := slices.Clone(e.lines)
	lines[e.varied] = fmt.Sprintf("%s(%q)", e.kind, input)
	return strings.Join(lines, "\n") + "\n"
}

func (e *entry) path(folder string) string {
	return filepath.Join(folder, "testdata", "fuzz", e.test, e.name)
}

// selector is the flag that has a test binary run just this entry. Package testing spells a space as _.
func (e *entry) selector() string {
	return "-test.run=^" + regexp.QuoteMeta(e.test) + "$/^" + regexp.QuoteMeta(strings.ReplaceAll(e.name, " ", "_")) + "$"
}

// write puts an entry with another input in the copy of a package's folder, from which the test reads its corpus.
func (e *entry) write(box *sandbox.Box, folder, input string) error {
	path, err := box.CopyPath(e.path(folder))
	if err != nil {
		return fmt.Errorf("cannot give the fuzz test its input: %w", err)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil { // another package may have no corpus
		return err
	}
	_ = os.Remove(path) // it may be read-only
	return os.WriteFile(path, []byte(e.with(input)), 0o600)
}
