package mutate

// A result must not be reused after a file or an environment variable that the tests read has changed.
// This file finds those inputs.

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/paths"
)

// testInputs are the environment variables and the files that the tests of a package may depend on.
// It is not known which test depends on which input.
type testInputs struct {
	variables map[string]string // the value of each variable
	// files has absolute paths in the user's module. The value is true if the file may have been opened,
	// and false if only its attributes were asked for.
	files map[string]bool
}

// readTestLog returns the inputs in the log that a test binary writes with -test.testlogfile. The go command uses
// the same log to decide whether it can cache a test's result. The binary has run in box, and has started in the
// copy of the folder dir.
func (c *campaign) readTestLog(box *sandbox.Box, logFile, dir string) testInputs {
	inputs := testInputs{variables: make(map[string]string), files: make(map[string]bool)}
	log, _ := os.ReadFile(logFile) // there is no log if TestMain has run no tests
	for line := range strings.Lines(string(log)) {
		action, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch action {
		case "getenv":
			inputs.variables[name] = os.Getenv(name)
		case "chdir":
			dir = name
		case "open", "stat":
			file := filepath.Clean(name)
			if !filepath.IsAbs(file) {
				file = filepath.Join(dir, file)
			}
			if original, inModule := c.originalPath(box, file); inModule {
				inputs.files[original] = inputs.files[original] || action == "open"
			}
		}
	}
	return inputs
}

// These patterns match the parts of a string literal that may name an environment variable or a file.
var (
	variableName = lazy.Regexp(`\b[A-Z][A-Z0-9_]+\b`)
	fileName     = lazy.Regexp(`[\w./-]*[./]\w+`)
)

// addUnloggedInputs adds the inputs that the tests of a package may have although their log does not show them.
// The log lacks whatever is read before the first test, or by child processes, or by C code. As a guess at those
// inputs, this takes the variables and the files that string literals name, and the package's testdata folder.
func (c *campaign) addUnloggedInputs(pkg *testPackage, inputs testInputs) {
	addFile := func(file string) {
		if filepath.Ext(file) == ".go" || !paths.Within(file, c.mutation.Root) {
			return
		}
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			inputs.files[file] = true
		}
	}
	dir := pkg.binary.PackageDir
	for literal := range pkg.stringLiterals() {
		for _, name := range variableName().FindAllString(literal, -1) {
			if value, ok := os.LookupEnv(name); ok {
				inputs.variables[name] = value
			}
		}
		for _, name := range fileName().FindAllString(literal, -1) {
			addFile(filepath.Join(dir, name))
		}
	}
	// Errors are ignored, because the tests cannot read a folder that cannot be read here.
	_ = filepath.WalkDir(filepath.Join(dir, "testdata"), func(file string, _ fs.DirEntry, _ error) error {
		addFile(file)
		return nil
	})
}

// stringLiterals returns the set of the values of all string literals in the probed packages of the test binary.
func (p *testPackage) stringLiterals() map[string]bool {
	values := make(map[string]bool)
	for _, probed := range p.binary.Table.Packages() {
		for _, file := range probed.Files {
			addStringLiterals(values, file.Path)
		}
	}
	return values
}

// addStringLiterals adds the value of each string literal in a Go file to the set values.
func addStringLiterals(values map[string]bool, path string) {
	src, _ := os.ReadFile(path) // a generated file may be gone
	file := token.NewFileSet().AddFile(path, -1, len(src))
	var tokens scanner.Scanner
	tokens.Init(file, src, nil, 0)
	for {
		_, kind, literal := tokens.Scan()
		switch kind {
		case token.EOF:
			return
		case token.STRING:
			if value, err := strconv.Unquote(literal); err == nil {
				values[value] = true
			}
		}
	}
}
