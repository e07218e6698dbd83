package rewrite

import (
	"fmt"
	"go/types"
	"go/version"
	"slices"
	"sync"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/branch"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/cover"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/errorsite"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/fieldsite"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/flow"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/memo"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/order"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/mutant"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/text"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// FirstGeneric is the oldest language version in which the probes compile, because many of them are generic.
const FirstGeneric = "go1.18"

// A Config describes a package as the compiler is about to see it, and says which probes the package gets.
type Config struct {
	Path      string   // the package's path as the compiler knows it: "main" for a command
	Files     []string // absolute paths
	WorkDir   string   // the folder of the files that cgo or cmd/cover has generated
	GoVersion string   // the language version, or "" for the latest
	Importer  types.Importer
	Sizes     types.Sizes
	Standard  bool // the package is part of the standard library
	Sanitized bool // the package is compiled with -race, -msan or -asan

	// Branches asks for probes on conditions, beside the probes on texts. It is ignored with Statements.
	Branches bool
	// Statements asks for probes on statements, in the place of the probes on texts.
	Statements bool
	// TestCode gives probes to the statements of tests too, and puts checksums of the declarations in the table.
	TestCode bool
	// Mutate, if it is not empty, asks for mutants, which need both Statements and TestCode.
	// It is the package's import path, on which the ids of the mutants depend.
	Mutate string
	// Linked names the package's variables that the linker's -X flag sets. They get no mutants.
	Linked []string

	// Overlay holds the path of the substitute for each file that the go command's -overlay flag replaces.
	Overlay map[string]string
	// FrameFile, if it is set, returns the name that a stack shows for a file. See [site.Relocation].
	FrameFile func(name string) string

	// ImportsInit reports whether any imported package has to be initialised.
	ImportsInit func() bool
	// InScope reports whether the imported package with the given path has probes.
	InScope func(path string) bool
}

// A Result is a package with probes.
type Result struct {
	Sources map[string][]byte // the files that have changed, by their original paths
	Table   *site.Package
	// InlineCostSink is set if the package has probes on statements. It names the variable that the compiler
	// must take for a counter of cmd/cover's; see package cover. The sources may then import the runtime.
	InlineCostSink string
}

// Package adds probes to a package. It turns a panic into an error, so that
// the caller can compile the package unchanged if the rewriter has a bug.
func Package(config Config) (result *Result, err error) {
	defer func() {
		if r := recover(); r != nil {
			result, err = nil, fmt.Errorf("internal error: %v", r)
		}
	}()
	pkg, err := load(config)
	if err != nil {
		return nil, err
	}
	if config.Statements {
		result, err = probeStatements(pkg, config)
		if err != nil {
			return nil, err
		}
	} else {
		result = probeTexts(pkg, config)
	}
	if max(len(pkg.Table.Sites), len(pkg.Table.Errors), len(pkg.Table.Statements)) > site.MaxPerPackage {
		return nil, fmt.Errorf("it has more than %d sites", site.MaxPerPackage)
	}
	return result, nil
}

// probeTexts adds the probes of texts, of fields and of errors, and the probes of branches if config asks for them.
func probeTexts(pkg *unit.Package, config Config) *Result {
	facts := flow.Analyze(pkg)
	model := order.NewModel(pkg.Info, facts, config.Sizes, config.Sanitized)
	importsInit := sync.OnceValue(config.ImportsInit)
	inScope := memo.Predicate(config.InScope)
	texts := text.NewProber(pkg, facts, model, text.Options{ImportsInit: importsInit, InScope: inScope})
	fields := fieldsite.NewProber(pkg, model, inScope)
	for _, f := range filesToProbe(pkg) {
		texts.ProbeFile(f)
		fields.ProbeFile(f)
		errorsite.ProbeFile(f, model, importsInit)
		if config.Branches {
			branch.ProbeFile(f, facts)
		}
	}
	return &Result{Sources: render(pkg), Table: pkg.Table}
}

// probeStatements adds the probes of statements, and mutants if config asks for them.
func probeStatements(pkg *unit.Package, config Config) (*Result, error) {
	statements := cover.NewProber(pkg, config.TestCode)
	for _, f := range filesToProbe(pkg) {
		statements.ProbeFile(f)
	}
	result := &Result{Sources: render(pkg), Table: pkg.Table, InlineCostSink: statements.InlineCostSink()}
	if config.Mutate == "" {
		return result, nil
	}

	checker := config.checker()
	if checker.GoVersion != "" && version.Compare(checker.GoVersion, FirstGeneric) < 0 {
		checker.GoVersion = FirstGeneric // as the compiler will be told
	}
	err := mutant.Add(pkg, result.Sources, mutant.Options{
		ImportPath:     config.Mutate,
		Linked:         config.Linked,
		Checker:        checker,
		StatementIndex: statements.StatementIndex,
	})
	return result, err
}

// filesToProbe returns the files of pkg that hold the user's code.
func filesToProbe(pkg *unit.Package) []*unit.File {
	return slices.DeleteFunc(slices.Clone(pkg.Files), (*unit.File).IsToolSupport)
}

// render returns the new source of each file that has edits, by its path.
func render(pkg *unit.Package) map[string][]byte {
	sources := make(map[string][]byte)
	for _, f := range pkg.Files {
		if len(f.Edits) > 0 {
			sources[f.Path] = f.Render()
		}
	}
	return sources
}
