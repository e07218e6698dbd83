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

// A fuzzEntry is a file in the corpus of a fuzz test, PACKAGE/testdata/fuzz/FuzzName/NAME. After a header, it has
// one value on each line, such as []byte("text"). The longest string or []byte is the input that is varied,
// and the other values stay as they are.
type fuzzEntry struct {
	packageDir string // absolute
	testName   string // the name of the fuzz function
	name       string // the base name of the file
	lines      []string
	inputLine  int    // the index in lines of the input
	inputType  string // "string" or "[]byte"
}

// parseFuzzEntry parses the contents of the file at path, and returns the entry and its input.
// The go command's own parser cannot be used, because its package is internal.
func parseFuzzEntry(path, contents string) (_ *fuzzEntry, input string, _ error) {
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(contents, "\r\n", "\n")), "\n")
	if lines[0] != "go test fuzz v1" {
		return nil, "", errors.New(`it is no entry of a fuzz test, which starts with "go test fuzz v1"`)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, "", err
	}
	corpus := filepath.Dir(path)
	packageDir, ok := strings.CutSuffix(filepath.Dir(corpus), filepath.FromSlash("/testdata/fuzz"))
	if !ok {
		return nil, "", errors.New("an entry has to be in testdata/fuzz/FuzzName of its package, which says what test it is for")
	}
	e := &fuzzEntry{packageDir: packageDir, testName: filepath.Base(corpus), name: filepath.Base(path), lines: lines}
	for i := 1; i < len(lines); i++ {
		if strings.TrimSpace(lines[i]) == "" {
			continue
		}
		expr, _ := parser.ParseExpr(lines[i])
		conversion, ok := expr.(*ast.CallExpr)
		if !ok || len(conversion.Args) != 1 {
			return nil, "", fmt.Errorf("line %d is no value, such as []byte(\"text\")", i+1)
		}
		typeName := types.ExprString(conversion.Fun)
		if typeName != "string" && typeName != "[]byte" {
			continue
		}
		value, err := strconv.Unquote(types.ExprString(conversion.Args[0]))
		if err != nil {
			return nil, "", fmt.Errorf("line %d has no text in quotes", i+1)
		}
		if e.inputLine == 0 || len(value) > len(input) {
			e.inputLine = i
			e.inputType = typeName
			input = value
		}
	}
	if e.inputLine == 0 {
		return nil, "", errors.New("it has no string and no []byte to vary")
	}
	return e, input, nil
}

// contentsWith returns the contents of the entry's file, with another input.
func (e *fuzzEntry) contentsWith(input string) string {
	lines := slices.Clone(e.lines)
	lines[e.inputLine] = fmt.Sprintf("%s(%q)", e.inputType, input)
	return strings.Join(lines, "\n") + "\n"
}

// corpusDir returns the folder from which the fuzz test reads its corpus, if it runs in packageDir.
// That is not e.packageDir if the user has named another package.
func (e *fuzzEntry) corpusDir(packageDir string) string {
	return filepath.Join(packageDir, "testdata", "fuzz", e.testName)
}

// runFlag returns the flag that makes a test binary run only this entry.
func (e *fuzzEntry) runFlag() string {
	subtest := strings.ReplaceAll(e.name, " ", "_") // as package testing names it
	return "-test.run=^" + regexp.QuoteMeta(e.testName) + "$/^" + regexp.QuoteMeta(subtest) + "$"
}

// write puts the entry, with another input, into the corpus in the box's copy of packageDir.
func (e *fuzzEntry) write(box *sandbox.Box, packageDir, input string) error {
	path, err := box.CopyPath(filepath.Join(e.corpusDir(packageDir), e.name))
	if err != nil {
		return fmt.Errorf("cannot give the fuzz test its input: %w", err)
	}
	// If the entry comes from another package, this package may have no corpus yet.
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	_ = os.Remove(path) // an existing file may be read-only
	return os.WriteFile(path, []byte(e.contentsWith(input)), 0o600)
}
