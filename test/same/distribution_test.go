package same

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

var every = flag.Int("every", 50, "take every `N`th program of the Go distribution's test folder")

// skipReasons has the programs that look at something which any inserted call changes, and the reason for each.
var skipReasons = map[string]string{
	"noinit.go": "it counts the functions that initialise its package, and the probes of its variables need such a function",
}

func TestDistributionProgramsBehaveTheSame(t *testing.T) {
	testenv.SkipIfShort(t)
	goroot, err := goEnv("GOROOT")
	must(t, err)
	root := filepath.Join(goroot, "test")
	if _, err := os.Stat(root); err != nil {
		t.Skip("this toolchain comes without its tests:", err)
	}
	programs := runnablePrograms(t, root)
	if len(programs) == 0 {
		t.Error("there is no program in", root)
	}
	for i := *every - 1; i < len(programs); i += *every {
		t.Run(filepath.ToSlash(programs[i]), func(t *testing.T) {
			t.Parallel()
			compareProgram(t, filepath.Join(root, programs[i]))
		})
	}
}

// runnablePrograms returns the files of the distribution's test folder that are whole programs, relative to root.
func runnablePrograms(t *testing.T, root string) (programs []string) {
	for _, folder := range []string{".", "ken", "chan", "interface", "typeparam", "abi", "fixedbugs"} {
		files, err := filepath.Glob(filepath.Join(root, folder, "*.go"))
		must(t, err)
		for _, file := range files {
			if strings.HasPrefix(readFile(t, file), "// run\n") {
				programs = append(programs, filepath.Join(folder, filepath.Base(file)))
			}
		}
	}
	return programs
}

// compareProgram runs the program in a source file with and without probes, and compares the outcomes.
func compareProgram(t *testing.T, file string) {
	name := filepath.Base(file)
	if reason, ok := skipReasons[name]; ok {
		t.Skip(reason)
	}
	dir := createModule(t, name, readFile(t, file))
	if built := runCommand(t, dir, "go", "build", "-o", "plain", "."); built.exitCode != 0 {
		t.Skip("it does not build on its own:", built.stderr)
	}
	plain := runCommand(t, dir, "./plain")
	if plain.exitCode != 0 {
		t.Skip("it fails on its own:", plain.stderr)
	}
	binary := buildProbed(t, ".", instrument.Options{Dir: dir, Optimize: true, Kind: buildKind(*branches)})
	probed, _ := runTraced(t, binary, frequentQuery)
	if strings.Contains(plain.stderr, "0x") { // any two binaries differ in their addresses
		probed.stderr = plain.stderr
	}
	if probed == plain {
		return
	}
	if probed.exitCode == 0 {
		if again := runCommand(t, dir, "./plain"); again != plain {
			return // the program's output also differs between two plain runs
		}
	}
	t.Errorf("probed: %+v\nplain:  %+v", probed, plain)
}
