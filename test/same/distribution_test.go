package same

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
)

var every = flag.Int("every", 50, "take every `N`th program of the distribution's suite")

// inspecting are the programs that look at something that any inserted call changes.
var inspecting = map[string]string{
	"noinit.go": "it counts the functions that initialise its package, and the probes of its variables need one",
}

// TestDistribution runs the programs of the Go distribution's own test folder.
func TestDistribution(t *testing.T) {
	root := filepath.Join(goEnv(t, "GOROOT"), "test")
	if _, err := os.Stat(root); err != nil {
		t.Skip("this toolchain comes without its tests:", err)
	}
	n := 0
	for _, folder := range []string{".", "ken", "chan", "interface", "typeparam", "abi", "fixedbugs"} {
		files, err := filepath.Glob(filepath.Join(root, folder, "*.go"))
		check(t, err)
		for _, file := range files {
			source, err := os.ReadFile(file)
			check(t, err)
			if !strings.HasPrefix(string(source), "// run\n") {
				continue
			}
			if n++; n%*every == 0 {
				t.Run(filepath.ToSlash(filepath.Join(folder, filepath.Base(file))), func(t *testing.T) {
					t.Parallel()
					compareProgram(t, filepath.Base(file), string(source))
				})
			}
		}
	}
	if n == 0 {
		t.Error("there is no program in", root)
	}
}

func compareProgram(t *testing.T, name, source string) {
	if reason, ok := inspecting[name]; ok {
		t.Skip(reason)
	}
	dir := module(t, name, source)
	if built := runPlain(t, dir, "go", "build", "-o", "plain", "."); built.exit != 0 {
		t.Skip("it does not build on its own:", built.stderr)
	}
	want := runPlain(t, dir, "./plain")
	if want.exit != 0 {
		t.Skip("it fails on its own:", want.stderr)
	}
	got, _ := runTraced(t, build(t, ".", instrument.Options{Dir: dir, Optimize: true, Kind: buildKind(*branches)}), common)
	if strings.Contains(want.stderr, "0x") { // any two binaries differ in their addresses
		got.stderr = want.stderr
	}
	if got != want && (got.exit != 0 || runPlain(t, dir, "./plain") == want) {
		t.Errorf("probed: %+v\nplain:  %+v", got, want)
	}
}
