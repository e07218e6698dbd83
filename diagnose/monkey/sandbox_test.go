package monkey

import (
	"encoding/json"
	"errors"
	"go/build"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// precious returns a folder that holds only a file named precious.
func precious(t *testing.T) string {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, "precious"), nil, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func checkUntouched(t *testing.T, folder string) {
	t.Helper()
	if entries, _ := os.ReadDir(folder); len(entries) != 1 || entries[0].Name() != "precious" {
		t.Errorf("the folder holds %v", entries)
	}
}

// database returns the address of a server, and the number of connections that it has had.
func database(t *testing.T) (string, *atomic.Int32) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	connections := new(atomic.Int32)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			connections.Add(1)
			conn.Close()
		}
	}()
	return listener.Addr().String(), connections
}

func TestRefusalsAreListedAndAreNoCrashes(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux confines a child")
	}
	folder := precious(t)
	address, connections := database(t)
	config := in("careless", Config{Args: []string{folder, address}, Inducers: exploreOnly, Budget: 10 * DefaultBudget})
	report, err := Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	checkCrashes(t, report, "careless/main.go")
	checkUntouched(t, folder)
	if _, err := os.Stat("testdata/careless/notes.txt"); err != nil || connections.Load() > 0 {
		t.Errorf("the notes give %v, and the database has had %d connections", err, connections.Load())
	}
	if len(report.Warnings) != 5 || !strings.Contains(report.Warnings[0], "is not counted as a crash") {
		t.Errorf("the warnings are %q", report.Warnings)
	}
	stored, err := Read(strings.NewReader(encode(report)))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []permit.Refusal{
		{Kind: permit.Write, Target: folder + "/precious", Flag: "--allow-write=" + folder},
		{Kind: permit.Write, Target: folder + "/touched", Flag: "--allow-write=" + folder},
		{Kind: permit.Connect, Target: address, Flag: "--allow=" + address},
	} {
		if !slices.Contains(stored.Refusals, want) {
			t.Errorf("the refusals %v lack %v", stored.Refusals, want)
		}
	}

	// A replay is confined too, although the stored crash names the flag that would allow its write.
	again, err := Replay(t.Context(), config, stored.Crashes)
	if err != nil {
		t.Fatal(err)
	}
	checkCrashes(t, again, "careless/main.go")
	checkUntouched(t, folder)

	config.Permit = permit.Set{Write: []string{folder}, Connect: []string{address}}
	report = run(t, config)
	checkCrashes(t, report, "careless/main.go")
	if _, err := os.Stat(folder + "/precious"); err == nil || len(report.Refusals) > 0 || connections.Load() == 0 {
		t.Errorf("with the flags: the file gives %v, the refusals are %v, and there were %d connections", err, report.Refusals, connections.Load())
	}
}

func TestProgramThatNeedsAServerNamesTheFlag(t *testing.T) {
	address, _ := database(t)
	_, err := Run(t.Context(), in("careless", Config{Args: []string{".", address, "at once"}}))
	if err == nil || !strings.Contains(err.Error(), "before it served HTTP; it was not allowed to connect to "+address+" (--allow="+address+" allows that)") {
		t.Errorf("got %v", err)
	}
}

func TestFaultsInTestsDoNoHarm(t *testing.T) {
	folder := precious(t)
	t.Setenv("PRECIOUS", folder)
	config := in("fallback", Config{})
	config.Options.Test = true
	report, err := Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	checkUntouched(t, folder)
	if len(report.Crashes) > 0 || len(report.Refusals) == 0 || len(report.Warnings) != 1 {
		t.Error(encode(report))
	}
}

func TestProgramIsNotRunWithoutItsIsolation(t *testing.T) {
	// In this version of package net, one hook finds no name for the parameter that it needs.
	original := filepath.Join(build.Default.GOROOT, "src/net/lookup_unix.go")
	src, err := os.ReadFile(original)
	if err != nil {
		t.Fatal(err)
	}
	src = regexp.MustCompile(`(lookupTXT\(ctx context.Context, )name( string\).*\{)`).ReplaceAll(src, []byte(`${1}_$2 name := "";`))
	dir := t.TempDir()
	overlay, _ := json.Marshal(map[string]any{"Replace": map[string]string{original: dir + "/lookup_unix.go"}})
	if err := errors.Join(os.WriteFile(dir+"/lookup_unix.go", src, 0o600), os.WriteFile(dir+"/overlay.json", overlay, 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOFLAGS", "-overlay="+dir+"/overlay.json")
	_, err = Run(t.Context(), in("guards", Config{}))
	if _, ok := errors.AsType[*sandbox.MissingHooksError](err); !ok {
		t.Errorf("got %v", err)
	}
}
