package monkey

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// preciousFolder returns a new folder outside the sandbox, which holds only a file named precious.
func preciousFolder(t *testing.T) string {
	t.Helper()
	folder, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(folder, "precious"), nil)
	return folder
}

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

// checkUntouched checks that a folder from preciousFolder has gained and lost no file.
func checkUntouched(t *testing.T, folder string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	if err != nil || len(entries) != 1 || entries[0].Name() != "precious" {
		t.Errorf("the folder outside the sandbox holds %v (error: %v)", entries, err)
	}
}

// startDatabase starts a server that stands for the user's database. It tells each client how many clients have
// connected earlier, and closes the connection.
func startDatabase(t *testing.T) (address string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for accepted := 0; ; accepted++ {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			_, _ = fmt.Fprintln(conn, accepted)
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

// countConnections returns how many connections a server from startDatabase has had before this call.
// The server accepts connections in order, so the count includes any that were still waiting.
func countConnections(t *testing.T, address string) int {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	var count int
	if _, err := fmt.Fscanln(conn, &count); err != nil {
		t.Fatal(err)
	}
	return count
}

// carelessService returns the settings for exploring testdata/careless. Its handlers change files in folder and
// connect to address, and crash if that fails. One handler also has a bug of its own.
func carelessService(t *testing.T, folder, address string) Config {
	t.Helper()
	config := subject(t, "careless", folder, address)
	config.Inducers = exploreOnly
	return config
}

func TestRefusedActionsAreListedAndTheirCrashesAreNotCounted(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the service starts a child process, which the sandbox confines only on Linux")
	}
	folder := preciousFolder(t)
	address := startDatabase(t)
	config := carelessService(t, folder, address)
	report := mustRun(t, config)
	checkCrashes(t, report, "careless/main.go")
	checkUntouched(t, folder)
	if _, err := os.Stat("testdata/careless/notes.txt"); err != nil {
		t.Errorf("the service has removed a file of its module, and not just the copy: %v", err)
	}
	if count := countConnections(t, address); count > 0 {
		t.Errorf("the service has connected to the database %d times", count)
	}

	// Each of the handlers /outside, /export, /child, /journal and /query crashes because of a refusal.
	isOtherWarning := func(warning string) bool { return !strings.Contains(warning, "is not counted as a crash") }
	if len(report.Warnings) != 5 || slices.ContainsFunc(report.Warnings, isOtherWarning) {
		t.Errorf("want a warning for each of five crashes that are not counted; got %q", report.Warnings)
	}
	stored := mustRead(t, storedForm(t, report))
	for _, want := range []permit.Refusal{
		{Kind: permit.Write, Target: folder + "/precious", Flag: "--allow-write=" + folder},
		{Kind: permit.Write, Target: folder + "/touched", Flag: "--allow-write=" + folder},
		{Kind: permit.Connect, Target: address, Flag: "--allow=" + address},
	} {
		if !slices.Contains(stored.Refusals, want) {
			t.Errorf("the stored refusals %v lack %v", stored.Refusals, want)
		}
	}

	// A replay is confined too, although the stored crash names the flag that would allow its write.
	checkCrashes(t, mustReplay(t, config, report), "careless/main.go")
	checkUntouched(t, folder)
}

func TestAllowedActionsGoAhead(t *testing.T) {
	folder := preciousFolder(t)
	address := startDatabase(t)
	config := carelessService(t, folder, address)
	config.Permit = permit.Set{Write: []string{folder}, Connect: []string{address}}
	report := mustComplete(t, config)
	checkCrashes(t, report, "careless/main.go")
	if _, err := os.Stat(filepath.Join(folder, "precious")); err == nil {
		t.Error("the service has not removed the file in the allowed folder")
	}
	if len(report.Refusals) > 0 {
		t.Errorf("got the refusals %v, want none", report.Refusals)
	}
	if countConnections(t, address) == 0 {
		t.Error("the service has not connected to the allowed database")
	}
}

func TestFailedStartupNamesTheFlagThatWouldHelp(t *testing.T) {
	address := startDatabase(t)
	_, err := run(t, subject(t, "careless", ".", address, "connect at start-up"))
	checkError(t, err, fmt.Sprintf("before it served HTTP; it was not allowed to connect to %s (--allow=%[1]s allows that)", address))
}

// The code in testdata/fallback removes the folder $PRECIOUS if it cannot read a file.
func TestFaultsInTestsDoNoHarm(t *testing.T) {
	folder := preciousFolder(t)
	t.Setenv("PRECIOUS", folder)
	report := mustRun(t, testsOf(t, "fallback"))
	checkUntouched(t, folder)
	if len(report.Crashes) > 0 || len(report.Refusals) == 0 || len(report.Warnings) != 1 {
		t.Errorf("want a refusal, a warning and no crash; got\n%s", storedForm(t, report))
	}
}

// testdata/guards prints where it listens and what it could reach, and exits. The error quotes that output.
func TestHooksKeepTheProgramOnThisMachine(t *testing.T) {
	t.Setenv("HTTP_PROXY", "http://127.0.0.1:1")
	_, err := run(t, subject(t, "guards"))
	checkError(t, err,
		"exit code 3 before it served HTTP; it was not allowed to connect to host.test "+
			"(--allow=host.test allows that), nor connect to text.test",
		"tcp 127.0.0.1 udp 127.0.0.1",
		"lookup host.test: rtsearch refuses",
		"lookup text.test: rtsearch refuses",
		"would reach itself",
		`proxy ""`,
	)
}

func TestProgramIsNotRunIfAHookOfTheSandboxDoesNotFit(t *testing.T) {
	config := subject(t, "guards")

	// Build with a version of package net in which a parameter that one hook needs has no name.
	original := filepath.Join(build.Default.GOROOT, "src/net/lookup_unix.go")
	source, err := os.ReadFile(original)
	if err != nil {
		t.Fatal(err)
	}
	signature := regexp.MustCompile(`(lookupTXT\(ctx context.Context, )name( string\).*\{)`)
	changed := filepath.Join(t.TempDir(), "lookup_unix.go")
	writeFile(t, changed, signature.ReplaceAll(source, []byte(`${1}_$2 name := "";`)))
	overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{original: changed}})
	if err != nil {
		t.Fatal(err)
	}
	overlayFile := filepath.Join(t.TempDir(), "overlay.json")
	writeFile(t, overlayFile, overlay)
	t.Setenv("GOFLAGS", "-overlay="+overlayFile)

	_, err = Run(t.Context(), config)
	if _, ok := errors.AsType[*sandbox.MissingHooksError](err); !ok {
		t.Errorf("got the error %v, want a MissingHooksError", err)
	}
}
