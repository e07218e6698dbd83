// Package mutant compiles all the mutants of a package into one binary. Each mutant is an edited copy of a
// small piece of code. It stands beside the original, behind a switch that tests the id of the active mutant:
//
//	f("a")                f(Pick[string](7, "b", "a"))
//	if a < b {            if Active == 7 && (a <= b) || Active != 7 && (a < b) {
//	n += 2                if Active == 7 { n -= 2 } else { n += 2 }
//
// A declaration cannot move into a block, because its variable would go out of scope. So only its values are
// switched, through temporaries. In the header of a statement, that takes a further block:
//
//	x := a + b            var t0 int; if Active == 7 { t0 = a - b } else { t0 = a + b }; x := t0
//	if x := a + b; c {    { var t0 int; if Active == 7 { t0 = a - b } else { t0 = a + b }; if x := t0; c {
//
// Line directives, which these examples leave out, give each copy the position of the original.
//
// Package operator decides which faults there are. This file assigns them to switches, which switch.go
// chooses and render.go writes. check.go has the type checker find the mutants that do not compile.
package mutant

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/internal/operator"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// The reasons for which a mutant is left out of the binary.
const (
	noSwitchFits = "no switch fits there"
	tooLong      = "its statement is too long to be copied for each of its mutants"
	setByLinker  = "the linker sets its variable"
	illTyped     = "it does not compile beside the original"
)

// maxCopiedBytes limits the total size of the copies in one switch.
const maxCopiedBytes = 256 << 10

// Options holds what [Add] needs to know besides the package itself.
type Options struct {
	ImportPath string       // of the package; the ids of its mutants depend on it
	Linked     []string     // the names of the package's variables that the linker's -X flag sets
	Checker    types.Config // the settings for type-checking the new sources
	// StatementIndex returns the index of n in the table's Statements, if n is a statement that has a probe.
	StatementIndex func(n ast.Node) (index int, ok bool)
}

// Add adds mutants to a package, and lists them in its site table, the ones that are left out too.
// The map sources holds, by path, the rendered files that have edits. Add updates the map.
//
// It tries all the mutants at once. As long as the package has type errors,
// it leaves out the mutants that are to blame and tries again.
func Add(pkg *unit.Package, sources map[string][]byte, options Options) error {
	finder := &operator.Package{ImportPath: options.ImportPath, Fset: pkg.Fset, Types: pkg.Types, Info: pkg.Info.Info}
	files := make(map[string]*file) // by path
	var faults []*operator.Fault
	for _, source := range pkg.Files {
		if source.Positions.InWorkDir() || source.IsTestFile() || ast.IsGenerated(source.Syntax) {
			continue
		}
		f := &file{File: source, options: options}
		files[f.Path] = f
		found := slices.DeleteFunc(finder.Faults(f.Syntax, f.Src), f.isInTestCode)
		f.assignSwitches(found)
		faults = append(faults, found...)
	}

	for {
		for path, f := range files {
			if len(f.switches) > 0 {
				sources[path] = f.render()
			}
		}
		compileErrors := check(pkg, sources, options.Checker)
		if len(compileErrors) == 0 {
			break
		}
		progress := false
		for _, e := range compileErrors {
			path := e.position.Filename
			if f := files[path]; f != nil {
				leftOut := leaveOut(f.suspects(sources[path], e))
				progress = progress || leftOut
			}
		}
		if !progress {
			return errors.New("its mutants do not compile: " + compileErrors[0].message)
		}
	}

	for _, fault := range faults {
		pkg.Table.Mutants = append(pkg.Table.Mutants, fault.Mutant)
	}
	return nil
}

// leaveOut marks faults as not compiling. It reports whether any of them was still in the source.
func leaveOut(faults []*operator.Fault) (changed bool) {
	for _, fault := range faults {
		changed = changed || fault.LeftOut == ""
		fault.LeftOut = illTyped
	}
	return changed
}

// A file is a source file that gets mutants.
type file struct {
	*unit.File
	options  Options
	switches []*mutantSwitch
	// labeled holds, for each label in the latest rendering of the file, the faults whose code follows the label.
	labeled [][]*operator.Fault
}

func (f *file) isInTestCode(fault *operator.Fault) bool {
	return f.IsTestCode(fault.Path[len(fault.Path)-1].(ast.Decl))
}

// assignSwitches adds each fault to a switch, or else records why the fault is left out.
// Faults in the same piece of code share a switch.
func (f *file) assignSwitches(faults []*operator.Fault) {
	type key struct {
		form form
		span syntax.Span
	}
	switches := make(map[key]*mutantSwitch)
	for _, fault := range faults {
		f.Positions.AddToTable() // the edits of a mutant are valid only with the file's checksum
		fault.Statement = f.statementOf(fault)

		s := chooseSwitch(f.Pkg.Info, fault)
		if s == nil {
			fault.LeftOut = noSwitchFits
			continue
		}
		if f.isSetByLinker(fault) {
			fault.LeftOut = setByLinker
			continue
		}
		if existing := switches[key{s.form, s.Span}]; existing != nil {
			s = existing
		} else {
			switches[key{s.form, s.Span}] = s
			f.switches = append(f.switches, s)
		}
		if len(s.faults)*int(s.To-s.From) > maxCopiedBytes {
			fault.LeftOut = tooLong
			continue
		}
		s.faults = append(s.faults, fault)
	}
}

// statementOf returns the index of the innermost probed statement that holds a fault, or -1 if there is none.
func (f *file) statementOf(fault *operator.Fault) int {
	for _, n := range fault.Path {
		if index, ok := f.options.StatementIndex(n); ok {
			return index
		}
	}
	return -1
}

// isSetByLinker reports whether a fault is in the initialiser of a variable
// that the linker's -X flag sets. The flag works only while the initialiser is a constant.
func (f *file) isSetByLinker(fault *operator.Fault) bool {
	spec, ok := fault.Path[len(fault.Path)-2].(*ast.ValueSpec)
	return ok && slices.ContainsFunc(spec.Names, func(name *ast.Ident) bool {
		return slices.Contains(f.options.Linked, name.Name)
	})
}
