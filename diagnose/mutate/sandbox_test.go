package mutate

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// newHome returns a temporary folder that stands for the user's home. It holds the file notes/precious.
func newHome(t *testing.T) string {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.Mkdir(filepath.Join(home, "notes"), 0o777))
	must(t, os.WriteFile(filepath.Join(home, "notes", "precious"), nil, 0o666))
	return home
}

// listen returns a listener on loopback, which is closed when the test ends.
func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// checkRefused checks that the first mutant of a function is left out, and that the report suggests the flag.
func checkRefused(t *testing.T, report *Report, function, flag string) {
	t.Helper()
	m := findMutant(t, report, func(m *Mutant) bool { return m.Function == function })
	listed := slices.ContainsFunc(report.Refusals, func(r permit.Refusal) bool { return strings.HasPrefix(r.Flag, flag) })
	if m.Status != LeftOut || !strings.Contains(m.Reason, flag) || !listed {
		t.Errorf("%s is %q, and the refusals are %v, want %s", function, m.Summary(), report.Refusals, flag)
	}
}

func TestMutantCannotWriteOutsideTheModule(t *testing.T) {
	t.Parallel()
	s := sharedSubject(t, "confined") // TestReset writes nothing to the module, even in place
	home := newHome(t)
	for _, inPlace := range []bool{false, true} {
		config := Config{Operators: removals, InPlace: inPlace, Args: []string{"-home", home, "-test.run=Reset"}}
		report := storeAndRead(t, s.run(config))
		checkRefused(t, report, "Reset", "--allow-write="+home)
		if tally := Count(report.Mutants); tally.Refused != 1 || tally.Killed != 0 {
			t.Errorf("with InPlace %t: %+v", inPlace, tally)
		}
		if _, err := os.Stat(filepath.Join(home, "notes", "precious")); err != nil {
			t.Fatalf("with InPlace %t: %v", inPlace, err)
		}
	}
}

func TestMutantConnectsOnlyWhereTheBaselineHas(t *testing.T) {
	t.Parallel()
	s := sharedSubject(t, "confined")
	live := listen(t)
	liveAddress := live.Addr().String()
	databaseAddress := listen(t).Addr().String()
	config := Config{
		Operators: removals,
		Args:      []string{"-live", liveAddress, "-database", databaseAddress, "-test.run=Ping"},
	}
	checkRefused(t, s.run(config), "Ping", "--allow="+liveAddress)

	// If the mutant has not connected, this is the first connection in the server's queue.
	own, err := net.Dial("tcp", liveAddress)
	must(t, err)
	defer own.Close()
	first, err := live.Accept()
	must(t, err)
	defer first.Close()
	if first.RemoteAddr().String() != own.LocalAddr().String() {
		t.Error("a mutant has connected")
	}

	config.Permit.Connect = []string{liveAddress}
	report := s.run(config)
	if tally := Count(report.Mutants); tally.Survived != 1 || tally.Refused != 0 {
		t.Errorf("once the server is allowed: %+v", tally)
	}
}

func TestRefusalThatTheBaselineToleratesKillsNothing(t *testing.T) {
	t.Parallel()
	s := sharedSubject(t, "confined")
	home := newHome(t)
	report := s.run(Config{Operators: removals, Args: []string{"-home", home, "-test.run=Log"}})
	checkRefused(t, report, "Log", "--allow-write="+home)

	// This mutant meets the same refusal, but fails for a reason of its own.
	m := findMutant(t, report, func(m *Mutant) bool { return m.Function == "One" })
	if m.Summary() != "killed by TestLog" {
		t.Errorf("the mutant of One is %q", m.Summary())
	}
}

func TestRefusedWriteWithRandomNameHidesNoKill(t *testing.T) {
	t.Parallel()
	s := sharedSubject(t, "confined")
	report := s.run(Config{Operators: removals, Args: []string{"-home", newHome(t), "-test.run=RandomName"}})
	if tally := Count(report.Mutants); tally.Killed != 1 || tally.Refused != 0 {
		t.Errorf("got %+v", tally)
	}
}

// serveNewPorts answers each connection to broker with the address of a new listener on loopback, as a daemon
// does that starts containers. It returns when broker is closed.
func serveNewPorts(broker net.Listener) {
	for {
		conn, err := broker.Accept()
		if err != nil {
			return
		}
		if container, err := net.Listen("tcp", "127.0.0.1:0"); err == nil {
			defer container.Close() // only at the end, so that no port is handed out twice
			_, _ = conn.Write([]byte(container.Addr().String()))
		}
		_ = conn.Close()
	}
}

func TestPortThatChangesIsNotSuggested(t *testing.T) {
	t.Parallel()
	s := sharedSubject(t, "confined")
	broker := listen(t)
	go serveNewPorts(broker)
	config := Config{Operators: removals, Args: []string{"-live", broker.Addr().String(), "-test.run=Container"}}
	report := s.run(config)
	checkRefused(t, report, "One", "--allow=localhost")
	if len(report.Refusals) != 1 {
		t.Errorf("the refusals are %v", report.Refusals)
	}

	config.Permit.Connect = []string{"localhost"}
	report = s.run(config)
	if tally := Count(report.Mutants); tally.Killed != 1 {
		t.Errorf("once localhost is allowed: %+v", tally)
	}
}

func TestRefusedBaselineNamesTheFlag(t *testing.T) {
	t.Parallel()
	s := sharedSubject(t, "confined")
	home := newHome(t)
	config := Config{Operators: removals, Args: []string{"-home", home, "-test.run=WritesHome"}}
	_, err := s.tryRun(t.Context(), config)
	check(t, matchBaselineError(err, "--allow-write="+home))

	config.Permit.Write = []string{home}
	report := s.run(config)
	if len(report.Refusals) > 0 {
		t.Errorf("once the folder is allowed: %v", report.Refusals)
	}
}

func TestOrdinaryTestsMeetNoRefusal(t *testing.T) {
	t.Parallel()
	s := privateSubject(t, "confined")
	for _, inPlace := range []bool{false, true} {
		report := s.run(Config{Operators: removals, InPlace: inPlace, Args: []string{"-test.run=Tools"}})
		if tally := Count(report.Mutants); tally.Survived != 1 || len(report.Refusals) > 0 {
			t.Errorf("with InPlace %t: the tally is %+v, and the refusals are %v", inPlace, tally, report.Refusals)
		}
		// The test makes a file, which reaches the user's tree only in place.
		_, err := os.Stat(filepath.Join(s.root, "confined", "made"))
		if exists := err == nil; exists != inPlace {
			t.Errorf("with InPlace %t: the test's file exists is %t", inPlace, exists)
		}
	}
}

func TestMutantCannotDamageTheModuleThroughLinks(t *testing.T) {
	t.Parallel()
	s := privateSubject(t, "files")
	must(t, os.Mkdir(filepath.Join(s.root, "node_modules"), 0o777))
	s.write("../node_modules/kept", "kept")
	s.write("../../beside", "kept")
	must(t, os.Symlink(filepath.Join(s.root, "go.sum"), filepath.Join(s.root, "files", "absolute")))
	must(t, os.Symlink("../../module/go.sum", filepath.Join(s.root, "files", "relative")))

	config := Config{Operators: []site.Operator{site.StatementRemoved, site.InvalidURL, site.Arithmetic}, Parallel: 1}
	config.Options.LDFlags = "-s -X 'example.com/subjects/files.Server=set'"
	report := s.run(config)
	check(t, matchWantComments(report))
	for _, path := range []string{"../go.sum", "../node_modules/kept", "../../beside"} {
		if s.read(path) == "" {
			t.Errorf("a mutant has truncated the user's %s", path)
		}
	}
}
