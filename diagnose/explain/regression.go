package explain

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/shorthash"
	"github.com/rtsearch/rtsearch/internal/source"
)

// CheckTest returns an error if [Report.WriteTest] could not write a regression test to path, as far as that can be
// known before the program is built and run.
func (c *Config) CheckTest(path string) error {
	dir := filepath.Dir(path)
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already", path)
	}
	if !paths.IsDir(dir) {
		return fmt.Errorf("there is no folder %s", dir)
	}
	if entry := c.Input.fuzzEntry; entry != nil {
		absolute, _ := filepath.Abs(dir)
		if absolute != entry.corpusDir(entry.packageDir) {
			return fmt.Errorf("the regression test of a fuzz test is another entry; name a new file in %s",
				filepath.Dir(c.Input.Path))
		}
		return nil
	}
	packageDir := filepath.Join(c.Options.Dir, c.Package) // right only if the package is named by a relative path
	switch {
	case c.Options.Test:
		return errors.New("a regression test runs main, so it cannot be written with --test")
	case strings.HasPrefix(c.Package, ".") && paths.IsDir(packageDir) && !source.Same(dir, packageDir):
		return fmt.Errorf("it has to be in the program's own folder, %s", c.Package)
	case !strings.HasSuffix(path, "_test.go"):
		return fmt.Errorf("%s would be no test, since its name does not end in _test.go", path)
	}
	return nil
}

// WriteTest creates a file with a test that fails for as long as the smallest input does. For a fuzz test, the file
// is another entry of the corpus. WriteTest never overwrites a file. The report must come from [Run].
func (r *Report) WriteTest(path string) error {
	if r.oracle == nil || !r.Fails() {
		return errors.New("there is no failure to write a test for")
	}
	if err := r.oracle.config.CheckTest(path); err != nil {
		return err
	}
	contents, err := r.testContents(path)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, writeErr := f.Write(contents)
	closeErr := f.Close()
	return errors.Join(writeErr, closeErr)
}

// testContents returns the contents of the regression test at path, or an error if no test can detect the failure.
func (r *Report) testContents(path string) ([]byte, error) {
	config := r.oracle.config
	entry := config.Input.fuzzEntry
	packageDir := r.oracle.program.binary.PackageDir
	testDir, _ := filepath.Abs(filepath.Dir(path))
	switch {
	case config.Match != nil && (!r.oracle.matchIsPrinted || entry != nil):
		return nil, errors.New("a test could not see the text: the program does not print it, or is a fuzz test")
	case entry != nil:
		return []byte(entry.contentsWith(r.Smallest)), nil
	case !source.Same(testDir, packageDir):
		return nil, fmt.Errorf("it has to be in the program's own folder, %s", packageDir)
	case r.Failure.Kind == kindMemory:
		return nil, errors.New("a test could not limit the program's memory")
	}
	var code bytes.Buffer
	parsed := template.Must(template.New("").Parse(regressionTemplate))
	if err := parsed.Execute(&code, r.regressionData(path)); err != nil {
		return nil, err
	}
	return format.Source(code.Bytes())
}

// regressionTemplate makes the source of a regression test from a [regressionData]. The test starts its own binary
// again, with an environment variable that makes the same test function call main.
//
//go:embed regression.tmpl
var regressionTemplate string

// regressionData is what regressionTemplate needs to know.
type regressionData struct {
	Report        *Report
	Name          string // the name of the test function, and of the environment variable
	Channel       Channel
	Args          []string // the program's arguments; for a [File] or an [Argument], they have a placeholder
	FileName      string   // the base name of a [File] input
	Dir           string   // the folder in which the program runs, relative to its package
	TimeoutMillis int64
	ExitCode      int    // the failure's exit code, as [os.ProcessState.ExitCode] gives it
	OutputRegexp  string // finds the text of [Config.Match] in the program's output
}

// regressionData returns the data for the regression test at path.
func (r *Report) regressionData(path string) regressionData {
	config := r.oracle.config
	dir, _ := filepath.Rel(r.oracle.program.binary.PackageDir, config.userDir())
	hash := shorthash.Of(r.Smallest, filepath.Base(path)) // keeps the tests in one package apart
	data := regressionData{
		Report:        r,
		Name:          "TestInput" + hash[:6],
		Channel:       config.Input.Channel,
		Args:          config.Args,
		FileName:      filepath.Base(config.Input.Path),
		Dir:           filepath.ToSlash(dir),
		TimeoutMillis: config.Timeout.Milliseconds(),
		ExitCode:      r.Failure.exitCode,
	}
	if config.Input.Channel != Stdin {
		data.Args = substituteArg(config.Args, placeholder) // appended if no argument has a placeholder
	}
	if r.Failure.signaled {
		data.ExitCode = -1
	}
	if config.Match != nil {
		data.OutputRegexp = outputRegexp(config.Match)
	}
	return data
}

// outputRegexp returns a regular expression that finds a match of a query in the output of a program.
func outputRegexp(q *query.Compiled) string {
	expr := q.Text
	if !q.Regexp {
		expr = regexp.QuoteMeta(expr)
	}
	if q.WholeWord {
		expr = `(?:^|[^\pL\pM\pN_])(?:` + expr + `)(?:$|[^\pL\pM\pN_])`
	}
	if q.IgnoreCase {
		expr = "(?i)" + expr
	}
	return "(?m)" + expr // the output holds many values, so ^ and $ have to match at each line
}
