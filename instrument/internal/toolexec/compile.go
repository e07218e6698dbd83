package toolexec

import (
	"bytes"
	"cmp"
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

// compile runs a step of the compiler. It adds what the package's marks ask for,
// and stores the package's part of the site table in the archive.
func (s step) compile() error {
	if err := appendFile(s.Journal(), s.flag("-p")+"\n"); err != nil {
		return err
	}
	marks, args := cutMarks(s.args)
	s.args = slices.Concat(s.startingHeapFlags(), args)
	var err error
	if marks.probes || marks.hooks {
		err = s.compileMarked(marks)
	} else {
		err = s.run(os.Stdout, os.Stderr)
	}
	if err != nil {
		return err
	}
	return s.noteInitTask()
}

// compileMarked compiles a package that gets probes, hooks or both.
func (s step) compileMarked(marks markSet) error {
	c, err := newCompilation(s, marks)
	if err != nil {
		return err
	}
	if marks.edit {
		if err := c.applyEdits(); err != nil {
			return err
		}
	}
	if c.isRuntime() {
		if err := checkLayouts(c.ownImports.importer()); err != nil {
			return c.Unfit(err)
		}
	}
	table, err := c.compileWithFallbacks()
	if err != nil {
		return err
	}
	if table.Library && len(table.Unhooked) == 0 {
		return nil // the package has neither sites nor warnings
	}
	return storeSites(c.flag("-o"), table, keysOf(table, c.trimpath()))
}

// startingHeapFlags returns flags that spare the compiler most of its garbage collections, and so a tenth of
// its time. The compiler starts with a large heap by itself only where it has several cores. There are no such
// flags if the compiler may not know them, or if the user has tuned the garbage collector.
func (s step) startingHeapFlags() []string {
	tooOld := version.Compare(s.release(), "go1.26") < 0
	if tooOld || s.Advice != "" || os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	return []string{"-d=gcstart=256"}
}

// A compilation is a step that compiles a package which gets probes, hooks or both.
type compilation struct {
	step // its args hold only the flags, without the marks and the source files

	marks      markSet
	files      []string // the absolute paths of the package's own source files
	addedFiles []string // the paths of the source files that rtsearch adds to the package
	workDir    string   // the go command's temporary folder for this package

	ownImports *importConfig // the packages that the package's own source imports
	allImports *importConfig // ownImports, and the packages that probes and hooks call

	rejected []site.Position // the lines at which the package has failed to compile with its hooks alone
}

// newCompilation prepares to compile a package. It makes the agent importable, and writes the added files.
func newCompilation(s step, marks markSet) (*compilation, error) {
	flags, files, err := cutSourceFiles(s.args)
	if err != nil {
		return nil, err
	}
	ownConfig := s.flag("-importcfg")
	c := &compilation{step: s, marks: marks, files: files, workDir: filepath.Dir(ownConfig)}
	c.ownImports, err = readImportConfig(ownConfig)
	if err != nil {
		return nil, err
	}
	fullConfig, err := s.importsWithAgent(c.ownImports)
	if err != nil {
		return nil, err
	}
	c.allImports, err = readImportConfig(fullConfig)
	if err != nil {
		return nil, err
	}
	c.args = slices.Concat(flags, []string{"-importcfg", fullConfig}) // the later flag overrules the earlier

	for name, src := range c.addedSources() {
		if err := c.addFile(name, src); err != nil {
			return nil, err
		}
	}
	slices.Sort(c.addedFiles)
	return c, nil
}

// addFile writes a further source file for the package.
func (c *compilation) addFile(name string, src []byte) error {
	path := filepath.Join(c.workDir, "_rtsearch_"+name)
	c.addedFiles = append(c.addedFiles, path)
	return os.WriteFile(path, src, 0o666)
}

func (c *compilation) isRuntime() bool { return c.flag("-p") == "runtime" }

// cutSourceFiles separates the compiler's flags from the source files that follow them.
// It makes the paths of the files absolute.
func cutSourceFiles(args []string) (flags, files []string, err error) {
	numFlags := len(args)
	for numFlags > 0 && !strings.HasPrefix(args[numFlags-1], "-") {
		numFlags--
	}
	// The next argument may be the value of the last flag. A file of an overlay need not end in ".go".
	if 0 < numFlags && numFlags < len(args) && !strings.HasSuffix(args[numFlags], ".go") {
		if last := args[numFlags-1]; last != "-pack" && !strings.Contains(last, "=") {
			numFlags++
		}
	}
	for _, arg := range args[numFlags:] {
		file, err := filepath.Abs(arg)
		if err != nil {
			return nil, nil, err
		}
		files = append(files, file)
	}
	return args[:numFlags], files, nil
}

// addedSources returns the source files to add to the package, by name.
// The package gets them even if its probes and hooks do not compile, as long as they compile themselves.
func (c *compilation) addedSources() map[string][]byte {
	switch pkg := c.flag("-p"); {
	case c.marks.plugin:
		return map[string][]byte{"plugin.go": pluginSource()}
	case pkg == "main":
		const format = "package main\n\nimport _rtsearch_agent %q\n\nvar _ = _rtsearch_agent.Keep()\n"
		return map[string][]byte{"keep.go": fmt.Appendf(nil, format, agent.ImportPath)}
	default:
		return c.Hooks.AddedFiles(pkg)
	}
}

// stepFor returns a step that compiles the given files and the added files, with some further flags.
func (c *compilation) stepFor(files []string, flags ...string) step {
	s := c.step
	s.args = slices.Concat(s.args, flags, files, c.addedFiles)
	return s
}

// compileWithProbes compiles the package with its probes, and with its hooks
// if it has any. It returns the package's part of the site table.
func (c *compilation) compileWithProbes() (*site.Package, error) {
	config, err := c.rewriteConfig()
	if err != nil {
		return nil, err
	}
	result, err := rewrite.Package(config)
	if err != nil {
		return nil, err
	}
	if dir, trimmed, ok := c.trimpath().packageDir(); ok {
		result.Table.Dir = dir
		result.Table.TrimmedDir = trimmed
	}
	if !c.probesStatements() {
		exportSourceSum(result)
		if len(result.Sources) == 0 {
			if err := c.markAsProbed(); err != nil {
				return nil, err
			}
		}
		result.Table.Embedded, err = c.embeddedFiles()
		if err != nil {
			return nil, err
		}
	}
	var flags []string
	if config.GoVersion != "" && version.Compare(config.GoVersion, rewrite.FirstGeneric) < 0 {
		flags = append(flags, "-lang="+rewrite.FirstGeneric)
	}
	// With this flag, the compiler would make a main package report its coverage.
	if result.InlineCostSink != "" && config.Path != "main" {
		flag, err := inlineCostSinkFlag(c.workDir, result.InlineCostSink)
		if err != nil {
			return nil, err
		}
		flags = append(flags, flag)
	}
	if err := c.compileChanged(result.Table, result.Sources, flags...); err != nil {
		return nil, err
	}
	return result.Table, nil
}

// rewriteConfig describes the package, and the probes that it is to get, to package rewrite.
func (c *compilation) rewriteConfig() (rewrite.Config, error) {
	overlay, err := c.Overlay.Read()
	if err != nil {
		return rewrite.Config{}, err
	}
	config := rewrite.Config{
		Path:        c.flag("-p"),
		Files:       c.files,
		WorkDir:     c.workDir,
		GoVersion:   c.flag("-lang"),
		Importer:    c.allImports.importer(),
		Sizes:       types.SizesFor("gc", cmp.Or(os.Getenv("GOARCH"), runtime.GOARCH)),
		Standard:    c.hasFlag("-std"),
		Sanitized:   c.hasFlag("-race") || c.hasFlag("-msan") || c.hasFlag("-asan"),
		Statements:  c.probesStatements(),
		TestCode:    c.TestCode,
		Branches:    c.Branches,
		Overlay:     overlay,
		FrameFile:   c.trimpath().frameFile,
		InScope:     c.inScope,
		ImportsInit: c.importsInit,
	}
	if c.marks.mutants {
		// The go command sets this variable to "p", or to "p [p.test]" for a variant that a test needs.
		config.Mutate, _, _ = strings.Cut(os.Getenv("TOOLEXEC_IMPORTPATH"), " ")
		config.Linked = c.marks.linkerVariables
	}
	return config, nil
}

// inScope reports whether an imported package has been compiled with probes.
func (c *compilation) inScope(path string) bool {
	probed, _ := readMember(c.ownImports.archives[path], probedMember)
	return probed != ""
}

// importsInit reports whether any imported package has to be initialised.
func (c *compilation) importsInit() bool {
	archives := slices.Collect(maps.Values(c.ownImports.archives))
	return slices.ContainsFunc(archives, hasInitTask)
}

// compileChanged compiles the package with new sources for some of its files, which changed holds by their
// paths. If the package is marked for hooks, it first adds them to changed, and their warnings to table.
// If the compiler fails, nothing is printed, and the error has the compiler's first message.
func (c *compilation) compileChanged(table *site.Package, changed map[string][]byte, flags ...string) error {
	if c.marks.hooks {
		if err := c.addHooks(table, changed); err != nil {
			return err
		}
	}
	files := slices.Clone(c.files)
	for i, file := range files {
		if src, ok := changed[file]; ok {
			files[i] = filepath.Join(c.workDir, fmt.Sprintf("probed%d_%s", i, filepath.Base(file)))
			if err := os.WriteFile(files[i], src, 0o666); err != nil {
				return err
			}
		}
	}
	return c.compileQuietly(files, flags...)
}

// compileQuietly compiles the given files and the added files. If that fails, it prints nothing.
func (c *compilation) compileQuietly(files []string, flags ...string) error {
	var output bytes.Buffer
	if err := c.stepFor(files, flags...).run(&output, &output); err != nil {
		return &compilerError{first: firstMessage(&output, err), output: output.String()}
	}
	_, err := output.WriteTo(os.Stdout)
	return err
}

// firstMessage returns the first line of the output of a tool that has failed with err.
func firstMessage(output *bytes.Buffer, err error) string {
	message, _, _ := strings.Cut(output.String(), "\n")
	return cmp.Or(message, err.Error())
}

// addHooks adds the package's hooks to its sources, on top of the changes that are already in changed.
// It puts each file that gets a hook into changed, and notes in table the hooks that do not fit.
func (c *compilation) addHooks(table *site.Package, changed map[string][]byte) error {
	all := maps.Clone(changed)
	for _, file := range c.files {
		if all[file] != nil {
			continue
		}
		src, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		all[file] = src
	}
	files, misfits := c.Hooks.Apply(c.flag("-p"), all, c.rejected...)
	for _, file := range files {
		changed[file] = all[file]
	}
	for _, m := range misfits {
		if m.IsFatal() {
			return fatalMisfit{m}
		}
		table.Unhooked = append(table.Unhooked, m.String())
		table.Lacks |= m.Set
	}
	return nil
}
