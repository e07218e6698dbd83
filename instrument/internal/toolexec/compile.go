package toolexec

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/types"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// firstGeneric is the oldest language version in which the probes compile.
const firstGeneric = "go1.18"

// A compilation is a step that compiles a package in scope.
type compilation struct {
	step             // its args are the flags alone
	files   []string // absolute
	workDir string
	imports *importConfig
}

func (s step) compile() error {
	if err := appendFile(s.Journal(), []byte(s.flag("-p")+"\n")); err != nil {
		return err
	}
	marked := len(s.args)
	s.args = slices.DeleteFunc(s.args, func(arg string) bool { return strings.HasPrefix(arg, Mark) })
	if len(s.args) == marked {
		return s.run(os.Stdout, os.Stderr)
	}
	c, err := newCompilation(s)
	if err != nil {
		return err
	}
	table, failure := c.probed()
	if failure != nil {
		// An error of the user's own now comes from the compiler, in its words.
		if err := c.with(c.files).run(os.Stdout, os.Stderr); err != nil {
			return err
		}
		table = &site.Package{Path: c.flag("-p"), Failure: failure.Error()}
	}
	return storeSites(c.flag("-o"), table)
}

func newCompilation(s step) (_ *compilation, err error) {
	c := &compilation{step: s, workDir: filepath.Dir(s.flag("-importcfg"))}
	for len(c.args) > 0 && strings.HasSuffix(c.args[len(c.args)-1], ".go") {
		file, err := filepath.Abs(c.args[len(c.args)-1])
		if err != nil {
			return nil, err
		}
		c.args, c.files = c.args[:len(c.args)-1], append(c.files, file)
	}
	slices.Reverse(c.files)
	if c.imports, err = readImportConfig(s.flag("-importcfg")); err != nil {
		return nil, err
	}
	withAgent, err := s.addAgent(c.imports, s.has("-shared"))
	if err != nil {
		return nil, err
	}
	c.args = append(c.args, "-importcfg", withAgent)
	if s.flag("-p") == "main" {
		keep := fmt.Sprintf("package main\n\nimport _rtsearch_agent %q\n\nvar _ = _rtsearch_agent.Keep()\n", agent.ImportPath)
		err = os.WriteFile(c.keepFile(), []byte(keep), 0o666)
	}
	return c, err
}

func (c *compilation) keepFile() string { return filepath.Join(c.workDir, "_rtsearch.go") }

// with returns the step that compiles files.
func (c *compilation) with(files []string, flags ...string) step {
	s := c.step
	s.args = slices.Concat(s.args, flags, files)
	if c.flag("-p") == "main" {
		s.args = append(s.args, c.keepFile())
	}
	return s
}

// probed compiles the package with probes, and returns its sites.
func (c *compilation) probed() (*site.Package, error) {
	lang := c.flag("-lang")
	result, err := rewrite.Package(rewrite.Config{
		Path:        c.flag("-p"),
		Files:       c.files,
		WorkDir:     c.workDir,
		GoVersion:   lang,
		Importer:    c.imports.importer(),
		Sizes:       types.SizesFor("gc", cmp.Or(os.Getenv("GOARCH"), runtime.GOARCH)),
		Standard:    c.has("-std"),
		Sanitized:   c.has("-race") || c.has("-msan") || c.has("-asan"),
		ImportsInit: func() bool { return slices.ContainsFunc(slices.Collect(maps.Values(c.imports.archives)), initialises) },
	})
	if err != nil {
		return nil, err
	}
	files := slices.Clone(c.files)
	for i, file := range files {
		if src, changed := result.Sources[file]; changed {
			files[i] = filepath.Join(c.workDir, fmt.Sprintf("probed%d_%s", i, filepath.Base(file)))
			if err := os.WriteFile(files[i], src, 0o666); err != nil {
				return nil, err
			}
		}
	}
	var flags []string
	if lang != "" && version.Compare(lang, firstGeneric) < 0 {
		flags = []string{"-lang=" + firstGeneric}
	}
	var output bytes.Buffer
	if err := c.with(files, flags...).run(&output, &output); err != nil {
		message, _, _ := strings.Cut(output.String(), "\n")
		return nil, errors.New("its probes do not compile: " + cmp.Or(message, err.Error()))
	}
	_, err = output.WriteTo(os.Stdout)
	return result.Table, err
}

// initialises reports whether the package in an archive has code to run before main.
func initialises(archive string) bool {
	data, err := os.ReadFile(archive)
	return err == nil && bytes.Contains(data, []byte("..inittask"))
}

func appendFile(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}
