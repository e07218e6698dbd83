package mutant

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/operator"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// A renderer writes the switches of one file, once. It edits a copy of the
// file, so that the next attempt starts again from the probes alone.
type renderer struct {
	unit.File
	importer types.Importer
	imports  map[string]string   // the names of the added imports, by path
	labeled  [][]*operator.Fault // see [renderer.label]
}

// render returns the source of the file with its probes, and with the mutants that have not been left out.
func (f *file) render() []byte {
	r := &renderer{File: *f.File, importer: f.options.Checker.Importer, imports: make(map[string]string)}
	r.Edits = slices.Clone(f.Edits)
	for _, s := range f.switches {
		r.addSwitch(s)
	}
	f.labeled = r.labeled

	// The imports have to precede any declarations that the probes have inserted at the same place.
	others := r.Edits
	r.Edits = nil
	for _, path := range slices.Sorted(maps.Keys(r.imports)) {
		r.Insert(r.Syntax.Name.End(), fmt.Sprintf("; import %s %q", r.imports[path], path))
	}
	r.Edits = append(r.Edits, others...)
	return r.Render()
}

// addSwitch adds the edits of one switch.
func (r *renderer) addSwitch(s *mutantSwitch) {
	faults := slices.DeleteFunc(slices.Clone(s.faults), func(fault *operator.Fault) bool { return fault.LeftOut != "" })
	if len(faults) == 0 {
		return
	}
	closing := strings.Repeat(")", len(faults))
	switch s.form {
	case waitForm:
		for _, fault := range faults {
			r.Insert(s.From, fmt.Sprintf("%s.Wait(0x%s);", r.agent(), fault.ID))
		}
	case constantForm:
		typeName := r.Type(s.types[0])
		copies := r.copies(s, faults, func(agent, id, edited string) string {
			return fmt.Sprintf("%s.Pick[%s](%s, %s, ", agent, typeName, id, edited)
		})
		r.Wrap(s, unit.SiteLayer, copies+r.lineDirective(s.From), closing)
	case conditionForm:
		copies := r.copies(s, faults, func(agent, id, edited string) string {
			return fmt.Sprintf("%[1]s.Active == %[2]s && (%[3]s) || %[1]s.Active != %[2]s && (", agent, id, edited)
		})
		r.Wrap(s, unit.ConditionLayer, copies+r.lineDirective(s.From), closing)
	case statementForm, valuesForm:
		r.addIfChain(s, faults)
	}
}

// addIfChain adds a switch that is a chain of if statements, with the original code in the last else.
func (r *renderer) addIfChain(s *mutantSwitch, faults []*operator.Fault) {
	declarations, assignTo, values := r.temporaries(s)
	opening := r.label(declarations, faults...)
	opening += r.copies(s, faults, func(agent, id, edited string) string {
		return fmt.Sprintf("if %s.Active == %s { %s%s } else ", agent, id, assignTo, edited)
	})
	opening += "{ " + assignTo + r.lineDirective(s.From)
	closing := " }"

	// What precedes the piece in its statement, such as "if x :=", moves behind the chain.
	if head := (syntax.Span{From: s.enclosing.Pos(), To: s.From}); head.From < head.To {
		r.Replace(head, "")
		closing += "; " + r.lineDirective(head.From) + r.Text(head) + values + r.lineDirective(s.To)
	}
	if inHeader := s.enclosing.End() > s.To; inHeader {
		r.Wrap(s.enclosing, unit.StatementLayer, "{", "}") // it may follow an else
	}
	r.Wrap(s, unit.StatementLayer, opening, closing)
}

// temporaries returns three pieces of code for the variables that take the values of a switch: their
// declarations, the start of an assignment to them, and the list that reads them. For a statement, all are empty.
func (r *renderer) temporaries(s *mutantSwitch) (declarations, assignTo, values string) {
	if len(s.types) == 0 {
		return "", "", ""
	}
	var written, read []string
	for i, t := range s.types {
		if t == nil {
			written = append(written, "_")
			read = append(read, "0") // which is assigned to _ in its turn
			continue
		}
		name := fmt.Sprintf("%s_%d_%d", r.Pkg.Prefix, r.Tokens.Offset(s.From), i)
		declarations += "var " + name + " " + r.Type(t) + "; "
		written = append(written, name)
		read = append(read, name)
	}
	return declarations, strings.Join(written, ", ") + " = ", " " + strings.Join(read, ", ")
}

// copies returns the code for the faults of a switch, one after another. The function format writes the code
// for one fault, given the name of the agent, the id of the mutant, and the edited copy of the switch's piece.
func (r *renderer) copies(s *mutantSwitch, faults []*operator.Fault, format func(agent, id, edited string) string) string {
	var code strings.Builder
	for _, fault := range faults {
		agent := r.agent()
		edited := r.editedCopy(s, fault)
		code.WriteString(r.label(format(agent, "0x"+fault.ID, edited), fault))
	}
	return code.String()
}

// editedCopy returns the source of a switch's piece with one fault in it.
func (r *renderer) editedCopy(s *mutantSwitch, fault *operator.Fault) string {
	edit := fault.Edits[0]
	if fault.Planted != nil {
		edit.Text = fault.Planted(r)
	}
	before := r.Src[r.Tokens.Offset(s.From):edit.Start]
	after := r.Src[edit.End:r.Tokens.Offset(s.To)]
	return r.lineDirective(s.From) + string(before) + edit.Text + string(after)
}

// lineDirective returns a comment that gives the code after it the line and column of pos.
func (r *renderer) lineDirective(pos token.Pos) string {
	position := r.Tokens.Position(pos)
	return fmt.Sprintf("/*line :%d:%d*/", position.Line, max(position.Column, 1))
}

// label puts comments around code, so that [file.suspects] can blame an error in the code on the given faults.
// The first comment has an index into r.labeled, and the second has -1:
//
//	/*_rtsearch 3 */code/*_rtsearch -1 */
func (r *renderer) label(code string, faults ...*operator.Fault) string {
	r.labeled = append(r.labeled, faults)
	return fmt.Sprintf("%[1]s%[2]d */%[3]s%[1]s-1 */", labelStart(r.Pkg), len(r.labeled)-1, code)
}

// labelStart returns the text with which each comment of [renderer.label] starts.
func labelStart(pkg *unit.Package) string { return "/*" + pkg.Prefix + " " }

// importName returns the name under which the file imports a package, and adds the import if it is new.
func (r *renderer) importName(path string) string {
	if r.imports[path] == "" {
		r.imports[path] = fmt.Sprintf("%s_%d", r.Pkg.Prefix, len(r.imports))
	}
	return r.imports[path]
}

// agent returns the name under which the file imports the agent's package for mutants.
func (r *renderer) agent() string { return r.importName(agent.MutantPath) }

// Type implements [operator.Namer]. If the type cannot be named in this
// package, the result does not compile, and so its mutant is left out.
func (r *renderer) Type(t types.Type) string {
	return types.TypeString(t, func(other *types.Package) string {
		if other == r.Pkg.Types {
			return ""
		}
		if _, err := r.importer.Import(other.Path()); err != nil {
			return r.Pkg.Prefix + "_unknown" // the compiler is given only the package's direct imports
		}
		return r.importName(other.Path())
	})
}

// Error implements [operator.Namer]. It avoids package errors, which the package may not import.
func (r *renderer) Error(message string) string {
	return r.agent() + ".Error(" + strconv.Quote(message) + ")"
}
