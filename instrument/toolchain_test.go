package instrument

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
)

func TestOnlyAnOldToolchainIsRefused(t *testing.T) {
	for version, refused := range map[string]bool{
		"go1.24.9": true, "go1.25.0": false, "go1.26.9 X:nodwarf5": false, "devel go1.27-abcdef": false, "go1.99rc1": false,
	} {
		if err := (toolchain{version: version, builtWith: "go1.26.1"}).checkAge(); (err != nil) != refused {
			t.Errorf("%s: got %v", version, err)
		}
	}
}

func TestAdviceNamesAToolchainThatTheModuleAllows(t *testing.T) {
	for _, test := range []struct{ version, goLine, builtWith, wantEnd string }{
		{"go1.26.9", "go1.26.9", "go1.26.1", ""},
		{"go1.27.2", "", "go1.30.1", ""},
		{"go1.27.3", "go1.21", "go1.26.8", "; set GOTOOLCHAIN=go1.26.8, or install an rtsearch that was built with go1.27.3"},
		{"go1.27.3", "go1.27", "go1.26.8", "; the module needs go1.27, so install an rtsearch that was built with go1.27.3"},
		{"go1.99.0", "go1.27", "go1.27.3 (Red Hat 1.27.3-1.el9)", "; set GOTOOLCHAIN=go1.27.3, or install a newer rtsearch"},
		{"go1.99.0", "go1.27.5", "go1.27.3", "; set GOTOOLCHAIN=go1.27.5, or install a newer rtsearch"},
		{"go1.99.0", "", "devel go1.27-abcdef", "; set GOTOOLCHAIN=go1.27.0, or install a newer rtsearch"},
		{"go1.99.0", "go1.25.0", "go1.99.0", "; set GOTOOLCHAIN=" + newestGo + ".0, or install a newer rtsearch"},
		{"go1.99.0", "go1.99.0", "go1.99.0", "; the module needs go1.99.0, so install a newer rtsearch"},
	} {
		got := toolchain{version: test.version, goLine: test.goLine, builtWith: test.builtWith}.advice()
		if !strings.HasSuffix(got, test.wantEnd) || (got == "") != (test.wantEnd == "") {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestTheDebuggerIsRefusedOnlyWhereItCannotWork(t *testing.T) {
	for _, test := range []struct {
		version, goos string
		warns, fails  bool
	}{
		{"go1.27.3", "windows", false, false},
		{"go1.28rc1", "linux", false, false},
		{"go1.28rc1", "windows", false, true},
		{"go1.99.0", "darwin", true, false},
	} {
		warning, err := toolchain{version: test.version, builtWith: "go1.27.3", goos: test.goos}.checkDebugger()
		if (warning != "") != test.warns || (err != nil) != test.fails {
			t.Errorf("%+v: got %q and %v", test, warning, err)
		}
		if err != nil && !strings.Contains(err.Error(), "GOTOOLCHAIN=go1.27.3") {
			t.Errorf("%+v: %q names no toolchain", test, err)
		}
	}
}

func TestAFailedLaunchWithAnUnknownGoNamesAToolchain(t *testing.T) {
	failure := errors.New("could not read debug info")
	for version, want := range map[string]bool{"go1.26.0": false, "go1.99.0": true} {
		series := SeriesOf(&Binary{toolchain: toolchain{version: version, builtWith: "go1.26.8", goos: "linux"}})
		err := series.ExplainLaunch(failure)
		if !errors.Is(err, failure) || strings.Contains(err.Error(), "GOTOOLCHAIN=go1.26.8") != want || series.ExplainLaunch(nil) != nil {
			t.Errorf("%s: got %v", version, err)
		}
	}
}

func TestTheGoLineOfAWorkspaceCounts(t *testing.T) {
	dir := WriteModule(t, map[string]string{"go.work": "// go 1.1\r\ngo 1.26.2 // why\r\n\r\nuse .\r\n"})
	settings := gocmd.Settings{GOMOD: filepath.Join(dir, "go.mod"), GOWORK: filepath.Join(dir, "go.work")}
	if got := newToolchain(settings).goLine; got != "go1.26.2" {
		t.Errorf("got %q", got)
	}
}

// WriteModule writes the module example.com/m with the given files, by their paths with slashes, and returns its folder.
func WriteModule(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	files["go.mod"] = "module example.com/m\n\ngo 1.25\n"
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
