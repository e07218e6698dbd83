package toolexec

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/internal/hook"
)

// These command lines have the form that "go build -x" prints.
const (
	compilerLine = "-o /work/b001/_pkg_.a -trimpath /work/b001=> -p main -lang=go1.26 -complete -buildid a/a " +
		"-goversion go1.26.0 -N -l -c=2 -nolocalimports -importcfg /work/b001/importcfg -pack ./main.go ./shop.go"
	linkerLine = "-o /work/b001/exe/a.out -importcfg /work/b001/importcfg.link -buildmode=exe -buildid=a/b/c/a " +
		"-s -w -extld=gcc /work/b001/_pkg_.a"
)

func TestFlagFindsBothFormsAndTheLastValue(t *testing.T) {
	for _, test := range []struct{ line, name, want string }{
		{compilerLine, "-p", "main"},
		{compilerLine, "-lang", "go1.26"},
		{compilerLine, "-trimpath", "/work/b001=>"},
		{compilerLine, "-embedcfg", ""},
		{compilerLine, "-import", ""}, // only the start of a flag's name
		{linkerLine, "-buildmode", "exe"},
		{"-lang=go1.16 -lang go1.18 x.go", "-lang", "go1.18"},
		{"-lang go1.16 -lang=go1.18 x.go", "-lang", "go1.18"},
		{"-pack -o", "-o", ""},
		{"-V=full", "-importcfg", ""},
	} {
		s := step{args: strings.Fields(test.line)}
		if got := s.flag(test.name); got != test.want {
			t.Errorf("%s in %q is %q, want %q", test.name, test.line, got, test.want)
		}
	}
}

func TestCutMarksLeavesOnlyTheCompilersOwnArguments(t *testing.T) {
	for marks, want := range map[string]markSet{
		"":                           {},
		Mark + "key":                 {probes: true},
		HookMark + "key+0":           {hooks: true},
		Mark + "key " + PluginMark:   {probes: true, plugin: true},
		Mark + "k " + EditMark + "1": {probes: true, edit: true},
		Mark + "k " + MutantMark + "version,date": {
			probes: true, mutants: true, linkerVariables: []string{"version", "date"},
		},
	} {
		line := strings.Replace(compilerLine, "-N -l", "-N -l "+marks, 1)
		got, others := cutMarks(strings.Fields(line))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, want %+v", marks, got, want)
		}
		if !slices.Equal(others, strings.Fields(compilerLine)) {
			t.Errorf("%q leaves the arguments %q", marks, others)
		}
	}
}

func TestCutSourceFilesTakesOnlyTheLastArguments(t *testing.T) {
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	generated := filepath.Join(t.TempDir(), "_cgo_gotypes.go")
	// The path of this package ends like the name of a source file.
	wantFlags := []string{"-p", "github.com/nats-io/nats.go", "-pack"}
	flags, files, err := cutSourceFiles(slices.Concat(wantFlags, []string{"./b.go", "./a.go", generated}))
	if err != nil {
		t.Fatal(err)
	}
	wantFiles := []string{filepath.Join(dir, "b.go"), filepath.Join(dir, "a.go"), generated}
	if !slices.Equal(flags, wantFlags) || !slices.Equal(files, wantFiles) {
		t.Errorf("got the flags %q and the files %q, want %q and %q", flags, files, wantFlags, wantFiles)
	}
}

func TestCompilerAndLinkerAgreeOnTheCodegenFlag(t *testing.T) {
	for _, test := range []struct{ goos, compilerFlags, linkerFlags, want string }{
		{"linux", "", "-buildmode=exe", ""},
		{"linux", "-shared", "-buildmode=pie", "-shared"},
		{"linux", "-dynlink", "-buildmode=plugin", "-dynlink"},
		{"windows", "", "-buildmode=pie", ""},
	} {
		for _, flags := range []string{test.compilerFlags, test.linkerFlags} {
			s := step{Config: Config{Hooks: hook.Build{GOOS: test.goos}}, args: strings.Fields(flags)}
			if got := s.codegenFlag(); got != test.want {
				t.Errorf("%q on %s gives %q, want %q", flags, test.goos, got, test.want)
			}
		}
	}
}

func TestStartingHeapIsLeftToOldCompilersAndToTheUser(t *testing.T) {
	for _, test := range []struct {
		goVersion, gogc, memoryLimit string
		wantFlags                    bool
	}{
		{"go1.26.0", "", "", true},
		{"go1.26.8 (Red Hat 1.26.8-1.el9)", "", "", true},
		{"go1.25.4", "", "", false},
		{"go1.26.0", "50", "", false},
		{"go1.26.0", "", "1GiB", false},
	} {
		t.Setenv("GOGC", test.gogc)
		t.Setenv("GOMEMLIMIT", test.memoryLimit)
		s := step{Config: Config{Hooks: hook.Build{GoVersion: test.goVersion}}}
		if flags := s.startingHeapFlags(); (flags != nil) != test.wantFlags {
			t.Errorf("%+v gives the flags %q", test, flags)
		}
	}
}

func TestLinkerFlagsComeAfterTheUsersAndBeforeTheArchive(t *testing.T) {
	const always = "-importcfg full.cfg @table.args -checklinkname=0"
	for _, test := range []struct {
		config Config
		added  string
	}{
		{Config{}, always + " -s=false -w=false"},
		{Config{Debug: true}, "-compressdwarf=false " + always + " -s=false -w=false"},
		{Config{RuntimeArchive: "runtime.a"}, always},
	} {
		s := step{Config: test.config, args: strings.Fields(linkerLine)}
		got := strings.Join(s.linkerArgs("full.cfg", "table.args"), " ")
		want := strings.Replace(linkerLine, "-extld=gcc", "-extld=gcc "+test.added, 1)
		if got != want {
			t.Errorf("with %+v, the arguments are\n%s\nwant\n%s", test.config, got, want)
		}
	}
}
