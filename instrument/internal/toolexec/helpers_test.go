package toolexec

import (
	"bytes"
	"go/build"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/internal/hook"
)

// The tests run the real compiler, on packages that import nothing of the standard library and so compile at once.

// compilerStep returns a step that runs the compiler of the toolchain that has built the test.
func compilerStep(t *testing.T, args ...string) step {
	t.Helper()
	tool := filepath.Join(build.ToolDir, "compile")
	if runtime.GOOS == "windows" {
		tool += ".exe"
	}
	config := Config{Scratch: t.TempDir(), Hooks: hook.Build{GoVersion: runtime.Version(), GOOS: runtime.GOOS}}
	return step{Config: config, tool: tool, args: args}
}

// compilePlain compiles a package of one file with the compiler alone, and returns the path of its archive.
func compilePlain(t *testing.T, importPath, src string) string {
	t.Helper()
	archive := filepath.Join(t.TempDir(), "package.a")
	s := compilerStep(t, "-o", archive, "-p", importPath, "-pack", writeTemp(t, "source.go", src))
	var output bytes.Buffer
	if err := s.run(&output, &output); err != nil {
		t.Fatalf("compiling %s: %v\n%s", importPath, err, &output)
	}
	return archive
}

// writeTemp writes a file in a new temporary folder, and returns its path.
func writeTemp(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parseImportConfig(t *testing.T, text string) *importConfig {
	t.Helper()
	imports, err := readImportConfig(writeTemp(t, "importcfg", text))
	if err != nil {
		t.Fatal(err)
	}
	return imports
}
