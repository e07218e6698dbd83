package instrument_test

// These tests build under the limits of a system, and with the settings of a user.
// Their programs import little, so that few packages of the standard library have to be compiled.

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

const printingProgram = "package main\n\nfunc main() { println(\"fig\") }\n"

// mustBuild builds the package in the folder of the options, and removes the binary when the test ends.
func mustBuild(t *testing.T, options instrument.Options) *instrument.Binary {
	t.Helper()
	binary, err := instrument.Build(t.Context(), ".", options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(binary.Close)
	return binary
}

func TestAPackageMayHaveMoreFilesThanACommandLineTakes(t *testing.T) {
	testenv.SkipIfShort(t)
	// Each system has its own limits, on a command line and on a path.
	limit, dir := 32<<10, "big"
	switch runtime.GOOS {
	case "darwin":
		limit, dir = 1<<20, dir+strings.Repeat("/"+strings.Repeat("d", 200), 3)
	case "linux":
		limit, dir = 2<<20, dir+strings.Repeat("/"+strings.Repeat("d", 200), 17)
	}
	const program = "package main\n\nimport big %q\n\nfunc main() { println(big.F0()) }\n"
	files := map[string]string{"main.go": fmt.Sprintf(program, "example.com/m/"+dir)}
	count := limit/(len(dir)+100) + 1
	for i := range count {
		files[fmt.Sprintf("%s/%0100d.go", dir, i)] = fmt.Sprintf("package big\n\nfunc F%d() string { return \"fig\" }\n", i)
	}
	binary := mustBuild(t, instrument.Options{Dir: instrument.WriteModule(t, files)})
	if probed, _ := binary.Table.Count(); probed < count || len(binary.Table.Warnings()) > 0 {
		t.Errorf("%d files have %d probes, and the warnings %q", count, probed, binary.Table.Warnings())
	}
}

func TestSaveReplacesABinaryThatRuns(t *testing.T) {
	testenv.SkipIfShort(t)
	const echo = "package main\n\nimport (\n\t\"io\"\n\t\"os\"\n)\n\nfunc main() { println(%q); io.ReadAll(os.Stdin) }\n"
	dir := instrument.WriteModule(t, map[string]string{})
	saved := filepath.Join(t.TempDir(), "app")
	for _, word := range []string{"fig", "plum", "pear"} {
		if err := os.WriteFile(filepath.Join(dir, "main.go"), fmt.Appendf(nil, echo, word), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := mustBuild(t, instrument.Options{Dir: dir}).Save(saved); err != nil {
			t.Fatal(err)
		}
		opened, err := instrument.Open(saved)
		if err != nil {
			t.Fatal(err)
		}
		if got := startAndReadLine(t, opened.Path); got != word {
			t.Errorf("the saved binary prints %q, want %q", got, word)
		}
	}
}

// startAndReadLine returns the first line that a program writes to its standard error. Its input stays open until the test ends.
func startAndReadLine(t *testing.T, path string) string {
	t.Helper()
	cmd := exec.Command(path)
	stdin, stdinErr := cmd.StdinPipe()
	stderr, stderrErr := cmd.StderrPipe()
	if err := errors.Join(stdinErr, stderrErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = cmd.Wait()
	})
	line, err := bufio.NewReader(stderr).ReadString('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	return strings.TrimSpace(line)
}

func TestAScopeMayNameAFolderThroughALink(t *testing.T) {
	testenv.SkipIfShort(t)
	dir := instrument.WriteModule(t, map[string]string{"main.go": printingProgram})
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(dir, link); err != nil || runtime.GOOS == "windows" {
		link = strings.ToUpper(dir) // that spells the same folder there
	}
	mustBuild(t, instrument.Options{Dir: dir, Scope: []string{filepath.Join(link, "...")}})
}

// disturbingFlags change what some go command prints or does.
const disturbingFlags = "-json -x -v -n -work -e -u -m -f={{.Name}} -find -deps -export -changed -c -o=out -coverprofile=cover.out " +
	"-test.cpuprofile=cpu.out -debug-actiongraph=graph.json -tags=wanted"

func TestFlagsInTheSettingsDoNotDisturbABuild(t *testing.T) {
	testenv.SkipIfShort(t)
	settings := filepath.Join(t.TempDir(), "env")
	if err := os.WriteFile(settings, []byte("GOFLAGS="+disturbingFlags+"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for name, env := range map[string][]string{
		"environment": environ.With(nil, "GOFLAGS="+disturbingFlags),
		"go env -w":   environ.With(environ.Without(nil, "GOFLAGS"), "GOENV="+settings),
	} {
		t.Run(name, func(t *testing.T) {
			dir := instrument.WriteModule(t, map[string]string{
				"main.go":        "//go:build wanted\n\n" + printingProgram,
				"broken/main.go": "package main\n\nfunc main() { missing() }\n",
			})
			options := instrument.Options{Dir: dir, Env: env}
			mustBuild(t, options)
			_, err := instrument.Build(t.Context(), "./broken", options)
			want := "cannot build: " + filepath.FromSlash("broken/main.go") + ":3:15: undefined: missing"
			if err == nil || err.Error() != want {
				t.Errorf("got %v, want %q", err, want)
			}
			if entries, _ := os.ReadDir(dir); len(entries) != 3 {
				t.Errorf("the module now holds %v", entries)
			}
		})
	}
}
