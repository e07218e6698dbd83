package mutate

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// The package forms describes all that it does. Each mutant has to give the same description as its edit does, in a plain build.
func TestMutantsDoWhatTheirEditsWould(t *testing.T) {
	m := newModule(t)
	built, err := instrument.BuildSuite(t.Context(), []string{"./forms"}, instrument.Options{Kind: instrument.Mutants, Dir: m.dir})
	m.check(err)
	defer built.Close()
	if warnings := built.Packages[0].Table.Warnings(); len(warnings) > 0 {
		t.Fatal(warnings)
	}

	// One plain program holds them all: each edited function, under a new name.
	src := m.read("forms/forms.go")
	program, calls := new(strings.Builder), new(strings.Builder)
	mutants := []site.Mutant{{ID: "0", Function: "All", Edits: []site.Edit{{}}}}
	for _, mutant := range built.Mutation.Packages[0].Mutants {
		start := mutant.Edits[0].Start
		if line, _, _ := strings.Cut(src[start:], "\n"); strings.HasSuffix(line, "// left out") != (mutant.Unplanted != "") && filepath.Base(mutant.File) == "forms.go" {
			t.Errorf("%s at %q: left out is %q", mutant.Operator, line, mutant.Unplanted)
		}
		if mutant.Unplanted == "" && filepath.Base(mutant.File) == "forms.go" && mutant.Function != "All" {
			mutants = append(mutants, mutant)
		}
	}
	for _, mutant := range mutants {
		edited := string(site.Apply([]byte(src), mutant.Edits))
		_, rest, _ := strings.Cut(edited, "\nfunc "+mutant.Function+"(")
		body, _, _ := strings.Cut(rest, "\n}\n")
		fmt.Fprintf(program, "func f%s(%s\n}\n", mutant.ID, body)
		fmt.Fprintf(calls, "fmt.Print(describe(f%s), \"\\f\")\n", mutant.ID)
	}
	plain := fmt.Sprintf("package forms\nimport \"fmt\"\n%s\nfunc init() { Edited = func() {\n%s} }\n", program, calls)
	m.check(os.WriteFile(filepath.Join(m.dir, "forms", "edited.go"), []byte(plain), 0o666))
	goTest := exec.Command("go", "test", "-vet=off", "-timeout=1m", "-run=Edited")
	goTest.Dir = filepath.Join(m.dir, "forms")
	output, err := goTest.CombinedOutput()
	wants := strings.Split(string(output), "\f")
	if err != nil || len(wants) != len(mutants)+1 || len(mutants) < 100 {
		t.Fatalf("%d mutants: %v\n%s", len(mutants), err, output)
	}

	descriptions := make(map[string]bool)
	for i, mutant := range mutants {
		cmd := exec.Command(built.Packages[0].Path, "-test.run=Planted", mutant.Function)
		cmd.Env = (&Mutant{ID: mutant.ID}).Environ()
		output, _ := cmd.CombinedOutput()
		if got, _, _ := strings.Cut(string(output), "\f"); got != wants[i] {
			t.Errorf("%s in %s, %+v, gives\n%s\nwant\n%s", mutant.Operator, mutant.Function, mutant.Edits, got, wants[i])
		}
		descriptions[wants[i]] = true
	}
	if len(descriptions) < len(mutants)/2 {
		t.Errorf("%d mutants give only %d descriptions", len(mutants), len(descriptions))
	}
}
