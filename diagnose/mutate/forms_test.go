package mutate

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A mutant is compiled beside the original code, behind a switch. Switching it on must have the same effect as
// making its edits in the source. The subject "forms" can print a description of all that one of its functions
// does. This test compares that description for each mutant with the one from a plain build of the edited
// function.
func TestMutantsDoWhatTheirEditsWould(t *testing.T) {
	t.Parallel()
	s := privateSubject(t, "forms")
	options := instrument.Options{Kind: instrument.Mutants, Dir: s.root}
	built, err := instrument.BuildSuite(t.Context(), []string{"./forms"}, options)
	must(t, err)
	defer built.Close()
	binary := built.Packages[0]
	if warnings := binary.Table.Warnings(); len(warnings) > 0 {
		t.Fatal(warnings)
	}

	mutants := plantedForms(t, s.read("forms.go"), built.Mutation.Packages[0].Mutants)
	if len(mutants) < 100 {
		t.Fatalf("there are only %d mutants", len(mutants))
	}
	// The id 0 switches nothing on, so this entry checks that the switches leave the original code alone.
	mutants = append(mutants, site.Mutant{ID: "0", Function: "All", Edits: []site.Edit{{}}})

	wants := describeEdited(t, s, mutants)
	distinct := make(map[string]bool)
	for i, m := range mutants {
		cmd := exec.Command(binary.Path, "-test.run=Planted", m.Function)
		cmd.Env = (&Mutant{ID: m.ID}).Environ()
		output, _ := cmd.CombinedOutput() // a crash shows as a wrong description
		if got, _, _ := strings.Cut(string(output), "\f"); got != wants[i] {
			t.Errorf("%s in %s, %+v, gives\n%s\nwant\n%s", m.Operator, m.Function, m.Edits, got, wants[i])
		}
		distinct[wants[i]] = true
	}
	if len(distinct) < len(mutants)/2 {
		t.Errorf("%d mutants give only %d descriptions, which cannot tell them apart", len(mutants), len(distinct))
	}
}

// plantedForms returns the mutants that are planted in forms.go, whose text is src, outside the function All.
// It checks that a mutant is unplanted exactly if its line has the comment "// left out".
func plantedForms(t *testing.T, src string, all []site.Mutant) []site.Mutant {
	t.Helper()
	var planted []site.Mutant
	for _, m := range all {
		if filepath.Base(m.File) != "forms.go" {
			continue
		}
		restOfLine, _, _ := strings.Cut(src[m.Edits[0].Start:], "\n")
		isLeftOut := m.LeftOut != ""
		if isLeftOut != strings.HasSuffix(restOfLine, "// left out") {
			t.Errorf("%s at %q: the reason for leaving it out is %q", m.Operator, restOfLine, m.LeftOut)
		}
		if !isLeftOut && m.Function != "All" {
			planted = append(planted, m)
		}
	}
	return planted
}

// describeEdited returns, for each mutant, the description of its function with the mutant's edits made.
// To need only one plain build, it adds all edited functions to the package, each under a new name.
func describeEdited(t *testing.T, s *subject, mutants []site.Mutant) []string {
	t.Helper()
	src := []byte(s.read("forms.go"))
	var functions, calls strings.Builder
	for _, m := range mutants {
		edited := string(site.Apply(src, m.Edits))
		_, afterName, _ := strings.Cut(edited, "\nfunc "+m.Function+"(")
		signatureAndBody, _, _ := strings.Cut(afterName, "\n}\n")
		fmt.Fprintf(&functions, "func f%s(%s\n}\n", m.ID, signatureAndBody)
		fmt.Fprintf(&calls, "fmt.Print(describe(f%s), \"\\f\")\n", m.ID)
	}
	const file = "package forms\nimport \"fmt\"\n%s\nfunc init() { Edited = func() {\n%s} }\n"
	s.write("edited.go", fmt.Sprintf(file, &functions, &calls))

	goTest := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-run=Edited")
	goTest.Dir = filepath.Join(s.root, "forms")
	output, err := goTest.CombinedOutput()
	descriptions := strings.Split(string(output), "\f") // the last part is what go test prints
	if err != nil || len(descriptions) != len(mutants)+1 {
		t.Fatalf("go test for %d mutants: %v\n%s", len(mutants), err, output)
	}
	return descriptions[:len(mutants)]
}
