package mutate

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/internal/permit"
)

// newHome returns a folder outside the module, which holds notes/precious.
func (m module) newHome() string {
	home, err := filepath.EvalSymlinks(m.TempDir())
	m.check(err)
	m.check(os.Mkdir(filepath.Join(home, "notes"), 0o777))
	m.check(os.WriteFile(filepath.Join(home, "notes", "precious"), nil, 0o666))
	return home
}

// listen returns the address of a server on loopback. Its connections wait until they are accepted.
func (m module) listen() net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	m.check(err)
	m.Cleanup(func() { _ = listener.Close() })
	return listener
}

// checkRefused checks that the one mutant of a function is left out, and that the report names the flag.
func (m module) checkRefused(report *Report, function, flag string) {
	m.Helper()
	mutant := report.Mutants[slices.IndexFunc(report.Mutants, func(m *Mutant) bool { return m.Function == function })]
	listed := slices.ContainsFunc(report.Refusals, func(r permit.Refusal) bool { return strings.HasPrefix(r.Flag, flag) })
	if mutant.Status != LeftOut || !strings.Contains(mutant.Reason, flag) || !listed {
		m.Errorf("%s is %q, and the refusals are %v, want %s", function, mutant.Summary(), report.Refusals, flag)
	}
}

func TestMutantCannotWriteOutsideTheModule(t *testing.T) {
	m := newModule(t)
	home := m.newHome()
	for _, inPlace := range []bool{false, true} {
		report := m.throughJSON(m.run("confined", Config{Operators: removals, InPlace: inPlace, Args: []string{"-home", home, "-test.run=Reset"}}))
		m.checkRefused(report, "Reset", "--allow-write="+home)
		if n := Count(report.Mutants); n.Refused != 1 || n.Killed != 0 {
			t.Errorf("in place %t: %+v", inPlace, n)
		}
		if _, err := os.Stat(filepath.Join(home, "notes", "precious")); err != nil {
			t.Fatalf("in place %t: %v", inPlace, err)
		}
	}
}

func TestMutantConnectsOnlyWhereTheBaselineHas(t *testing.T) {
	m := newModule(t)
	live := m.listen()
	config := Config{Operators: removals, Args: []string{"-live", live.Addr().String(), "-database", m.listen().Addr().String(), "-test.run=Ping"}}
	m.checkRefused(m.run("confined", config), "Ping", "--allow="+live.Addr().String())

	// The first connection that the server has waiting is this one.
	own, err := net.Dial("tcp", live.Addr().String())
	m.check(err)
	defer own.Close()
	first, err := live.Accept()
	m.check(err)
	defer first.Close()
	if first.RemoteAddr().String() != own.LocalAddr().String() {
		t.Error("a mutant has connected")
	}

	config.Permit.Connect = []string{live.Addr().String()}
	if n := Count(m.run("confined", config).Mutants); n.Survived != 1 || n.Refused != 0 {
		t.Errorf("once it is allowed: %+v", n)
	}
}

func TestRefusalThatTheBaselineBearsKillsNothing(t *testing.T) {
	m := newModule(t)
	home := m.newHome()
	report := m.run("confined", Config{Operators: removals, Args: []string{"-home", home, "-test.run=Log"}})
	m.checkRefused(report, "Log", "--allow-write="+home)
	if last := report.Mutants[len(report.Mutants)-1]; last.Summary() != "killed by TestLog" {
		t.Errorf("%s is %q", last.Function, last.Summary())
	}
}

func TestRefusedWriteWithANewNameHidesNoKill(t *testing.T) {
	m := newModule(t)
	report := m.run("confined", Config{Operators: removals, Args: []string{"-home", m.newHome(), "-test.run=RandomName"}})
	if n := Count(report.Mutants); n.Killed != 1 || n.Refused != 0 {
		t.Errorf("got %+v", n)
	}
}

func TestPortThatChangesIsNotSuggested(t *testing.T) {
	m := newModule(t)
	broker := m.listen()
	go func() {
		for conn, err := broker.Accept(); err == nil; conn, err = broker.Accept() {
			if container, err := net.Listen("tcp", "127.0.0.1:0"); err == nil {
				defer container.Close() // only at the end, so that no port comes twice
				_, _ = conn.Write([]byte(container.Addr().String()))
			}
			_ = conn.Close()
		}
	}()
	config := Config{Operators: removals, Args: []string{"-live", broker.Addr().String(), "-test.run=Container"}}
	report := m.run("confined", config)
	m.checkRefused(report, "One", "--allow=localhost")
	if len(report.Refusals) != 1 {
		t.Errorf("the refusals are %v", report.Refusals)
	}
	config.Permit.Connect = []string{"localhost"}
	if n := Count(m.run("confined", config).Mutants); n.Killed != 1 {
		t.Errorf("once it is allowed: %+v", n)
	}
}

func TestBaselineThatIsRefusedNamesTheFlag(t *testing.T) {
	m := newModule(t)
	home := m.newHome()
	config := Config{Operators: removals, Args: []string{"-home", home, "-test.run=WritesHome"}}
	if _, err := Run(t.Context(), m.config("confined", config)); !errors.Is(err, errBaselineFails) || !strings.Contains(err.Error(), "--allow-write="+home) {
		t.Errorf("got %v", err)
	}
	config.Permit.Write = []string{home}
	if report := m.run("confined", config); len(report.Refusals) > 0 {
		t.Errorf("once it is allowed: %v", report.Refusals)
	}
}

func TestOrdinaryTestsMeetNoRefusal(t *testing.T) {
	m := newModule(t)
	for _, inPlace := range []bool{false, true} {
		report := m.run("confined", Config{Operators: removals, InPlace: inPlace, Args: []string{"-test.run=Tools"}})
		_, err := os.Stat(filepath.Join(m.dir, "confined", "made"))
		if len(report.Refusals) > 0 || Count(report.Mutants).Survived != 1 || (err == nil) != inPlace {
			t.Errorf("in place %t: the refusals are %v, the tally %+v, and the test's file gives %v", inPlace, report.Refusals, Count(report.Mutants), err)
		}
	}
}
