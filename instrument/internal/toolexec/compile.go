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
	"github.com/rtsearch/rtsearch/instrument/internal/hook"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A compilation is a step that compiles a package in scope, or one with hooks.
type compilation struct {
	step             // its args are the flags alone
	files   []string // absolute
	added   []string // files of our own
	workDir string
	imports *importConfig
	probing *importConfig // those, and what probes need
	mutate  string        // the import path, if it gets mutants
	linked  []string      // its variables that the linker sets
}

func (s step) compile() error {
	if err := appendFile(s.Journal(), []byte(s.flag("-p")+"\n")); err != nil {
		return err
	}
	s.args = append(s.startingHeap(), s.args...)
	probes, hooks := s.take(Mark), s.take(HookMark)
	if !probes && !hooks {
		return s.run(os.Stdout, os.Stderr)
	}
	linked := s.marked(MutantMark)
	mutants, edited := s.take(MutantMark), s.take(EditMark)
	c, err := newCompilation(s)
	if err == nil && edited {
		err = c.edit()
	}
	if err != nil {
		return err
	} else if mutants {
		c.mutate, _, _ = strings.Cut(os.Getenv("TOOLEXEC_IMPORTPATH"), " ") // before the name of a variant
		c.linked = strings.Split(linked, ",")
	}
	table := &site.Package{Path: c.flag("-p"), Library: !probes}
	if err := c.degrade(table, probes, hooks); err != nil || table.Library && len(table.Unhooked) == 0 {
		return err
	}
	return storeSites(c.flag("-o"), table, keysOf(table, c.trimpath()))
}

// startingHeap returns a flag that spares the compiler most of its garbage collections, and so
// a tenth of its time. The compiler does that by itself only where it has several cores.
func (s step) startingHeap() []string {
	if version.Compare(hook.Release(s.Hooks.GoVersion), "go1.26") < 0 || os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	return []string{"-d=gcstart=256"}
}

// marked returns what follows a mark.
func (s *step) marked(mark string) string {
	for _, arg := range s.args {
		if value, ok := strings.CutPrefix(arg, mark); ok {
			return value
		}
	}
	return ""
}

// take removes a mark, and reports whether it was there.
func (s *step) take(mark string) bool {
	before := len(s.args)
	s.args = slices.DeleteFunc(s.args, func(arg string) bool { return strings.HasPrefix(arg, mark) })
	return len(s.args) < before
}

// degrade compiles the package with as many of its changes as will compile, and fills in table.
func (c *compilation) degrade(table *site.Package, probes, hooks bool) error {
	if probes {
		probed, err := c.probed(hooks)
		if err == nil {
			*table = *probed
			return nil
		}
		table.Failure = err.Error()
	}
	if hooks {
		err := c.changed(table, make(map[string][]byte), true)
		if err == nil {
			return nil
		}
		table.Unhooked, table.Lacks = []string{"package " + table.Path + " has no hooks: " + err.Error()}, c.Hooks.SetsIn(table.Path)
	}
	// An error of the user's own now comes from the compiler, in its words.
	return c.with(c.files).run(os.Stdout, os.Stderr)
}

func newCompilation(s step) (_ *compilation, err error) {
	added := s.addedFiles(s.flag("-p"))
	if s.take(PluginMark) {
		added = map[string][]byte{"plugin.go": pluginSource()}
	}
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
	withAgent, err := s.addAgent(c.imports)
	if err != nil {
		return nil, err
	}
	if c.probing, err = readImportConfig(withAgent); err != nil {
		return nil, err
	}
	c.args = append(c.args, "-importcfg", withAgent)
	for name, src := range added {
		path := filepath.Join(c.workDir, "_rtsearch_"+name)
		if err := os.WriteFile(path, src, 0o666); err != nil {
			return nil, err
		}
		c.added = append(c.added, path)
	}
	slices.Sort(c.added)
	return c, nil
}

// addedFiles returns the files that a package gets, whatever else fails.
func (s step) addedFiles(pkg string) map[string][]byte {
	if pkg == "main" {
		const keep = "package main\n\nimport _rtsearch_agent %q\n\nvar _ = _rtsearch_agent.Keep()\n"
		return map[string][]byte{"keep.go": fmt.Appendf(nil, keep, agent.ImportPath)}
	}
	return s.Hooks.AddedFiles(pkg)
}

// with returns the step that compiles files.
func (c *compilation) with(files []string, flags ...string) step {
	s := c.step
	s.args = slices.Concat(s.args, flags, files, c.added)
	return s
}

// probed compiles the package with probes, and returns its sites.
func (c *compilation) probed(hooks bool) (*site.Package, error) {
	overlay, err := c.Overlay.Read()
	if err != nil {
		return nil, err
	}
	lang := c.flag("-lang")
	result, err := rewrite.Package(rewrite.Config{
		Path:        c.flag("-p"),
		Files:       c.files,
		WorkDir:     c.workDir,
		GoVersion:   lang,
		Importer:    c.probing.importer(),
		Sizes:       types.SizesFor("gc", cmp.Or(os.Getenv("GOARCH"), runtime.GOARCH)),
		Standard:    c.has("-std"),
		Sanitized:   c.has("-race") || c.has("-msan") || c.has("-asan"),
		Statements:  c.Runtime != "",
		TestCode:    c.TestCode,
		Branches:    c.Branches,
		Mutate:      c.mutate,
		Linked:      c.linked,
		Overlay:     overlay,
		FrameFile:   c.trimpath().frameFile,
		InScope:     c.inScope,
		ImportsInit: func() bool { return slices.ContainsFunc(slices.Collect(maps.Values(c.imports.archives)), initialises) },
	})
	if err != nil {
		return nil, err
	}
	if dir, trimmed, ok := c.trimpath().folder(); ok {
		result.Table.Dir, result.Table.TrimmedDir = dir, trimmed
	}
	if c.Runtime == "" {
		exportSum(result)
	}
	var flags []string
	if lang != "" && version.Compare(lang, rewrite.FirstGeneric) < 0 {
		flags = []string{"-lang=" + rewrite.FirstGeneric}
	}
	if result.InlineCostSink != "" && c.flag("-p") != "main" { // which would have to report its coverage
		cover, err := coverFlag(c.workDir, result.InlineCostSink)
		if err != nil {
			return nil, err
		}
		flags = append(flags, cover)
	}
	return result.Table, c.changed(result.Table, result.Sources, hooks, flags...)
}

// changed compiles the package with new sources for some of its files, and perhaps with hooks too.
func (c *compilation) changed(table *site.Package, sources map[string][]byte, hooks bool, flags ...string) error {
	if hooks {
		if err := c.addHooks(table, sources); err != nil {
			return err
		}
	}
	files := slices.Clone(c.files)
	for i, file := range files {
		if src, changed := sources[file]; changed {
			files[i] = filepath.Join(c.workDir, fmt.Sprintf("probed%d_%s", i, filepath.Base(file)))
			if err := os.WriteFile(files[i], src, 0o666); err != nil {
				return err
			}
		}
	}
	var output bytes.Buffer
	if err := c.with(files, flags...).run(&output, &output); err != nil {
		message, _, _ := strings.Cut(output.String(), "\n")
		return errors.New("they do not compile: " + cmp.Or(message, err.Error()))
	}
	_, err := output.WriteTo(os.Stdout)
	return err
}

// addHooks adds to the sources that have changed so far, and notes in table the hooks that do not fit.
func (c *compilation) addHooks(table *site.Package, changed map[string][]byte) (err error) {
	all := maps.Clone(changed)
	for _, file := range c.files {
		if all[file] == nil {
			if all[file], err = os.ReadFile(file); err != nil {
				return err
			}
		}
	}
	files, misfits := c.Hooks.Apply(c.flag("-p"), all)
	for _, file := range files {
		changed[file] = all[file]
	}
	for _, m := range misfits {
		table.Unhooked = append(table.Unhooked, m.Warning)
		table.Lacks |= m.Set
	}
	return nil
}

// inScope reports whether an imported package has probes.
func (c *compilation) inScope(path string) bool {
	sites, _ := StoredSites(c.imports.archives[path])
	return sites != ""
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
