// Package testprog builds the programs that the daemon's tests run, once for each test binary.
// Only tests import it.
package testprog

import (
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/ctty"
	"github.com/rtsearch/rtsearch/internal/debugserver"
	"github.com/rtsearch/rtsearch/internal/subreaper"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

// binaries holds the binaries that have been built, by the folder of their package.
var binaries = make(map[string]*instrument.Binary)

// Main is the TestMain of a package that uses [Build] or starts daemons. It gives the tests a
// folder of their own for state files, binaries and records. Go's build cache stays where it is.
func Main(m *testing.M) {
	ctty.Intercept()
	debugserver.Intercept()
	subreaper.Intercept()
	instrument.Intercept()
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		log.Fatal(err)
	}
	userCache, err := os.MkdirTemp("", "rtsearch-test-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(userCache)
	for name, value := range map[string]string{
		"GOCACHE":         strings.TrimSpace(string(goCache)),
		"XDG_CACHE_HOME":  userCache,
		"XDG_RUNTIME_DIR": userCache,
		"TMPDIR":          userCache,
		"LocalAppData":    userCache, // Windows has these in the place of those three.
		"TMP":             userCache,
	} {
		if err := os.Setenv(name, value); err != nil {
			log.Panic(err)
		}
	}
	if runtime.GOOS == "darwin" { // The cache folder lies in HOME there, whatever XDG_CACHE_HOME says.
		moveHome(userCache)
	}
	m.Run()
	for _, binary := range binaries {
		binary.Close()
	}
}

// moveHome sets HOME, but lets the go command keep the user's modules and settings.
func moveHome(dir string) {
	for _, name := range []string{"GOMODCACHE", "GOENV"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			log.Panic(err)
		}
		_ = os.Setenv(name, strings.TrimSpace(string(value))) // Only an invalid name or value could fail.
	}
	_ = os.Setenv("HOME", dir)
}

// Build returns the probed binary of the package in the folder name of a module. All tests share the
// binary, so they must not close it. Build skips the test under -short, and is not safe for parallel tests.
func Build(t testing.TB, moduleDir, name string) *instrument.Binary {
	t.Helper()
	testenv.SkipIfShort(t)
	key := filepath.Join(moduleDir, name)
	if binary := binaries[key]; binary != nil {
		return binary
	}
	binary, err := instrument.Build(context.Background(), "./"+name, instrument.Options{Dir: moduleDir})
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range binary.Table.Packages() {
		if p.Failure != "" {
			binary.Close()
			t.Fatalf("%s has no probes: %s", p.Path, p.Failure)
		}
	}
	binaries[key] = binary
	return binary
}
