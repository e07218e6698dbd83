package monkey

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/internal/permit"
)

// refusedService returns the settings for testdata/refused, with some of its handlers.
func refusedService(routes string, args ...string) Config {
	return in("refused", Config{Args: append(args, "-routes", routes), Inducers: exploreOnly, Budget: 10 * DefaultBudget})
}

func mustRun(t *testing.T, config Config) *Report {
	t.Helper()
	report, err := Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// mustReplay replays the crashes of a report as they are stored.
func mustReplay(t *testing.T, config Config, found *Report) *Report {
	t.Helper()
	stored, err := Read(strings.NewReader(encode(found)))
	if err != nil || len(stored.Crashes) == 0 {
		t.Fatalf("there is nothing to replay: %v\n%s", err, encode(found))
	}
	report, err := Replay(t.Context(), config, stored.Crashes)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// checkCannotTell checks that a report leads to exit code 2, and that a warning names a flag.
func checkCannotTell(t *testing.T, report *Report, flag string) {
	t.Helper()
	named := slices.ContainsFunc(report.Warnings, func(warning string) bool { return strings.Contains(warning, flag) })
	if len(report.Crashes) > 0 || !report.Aborted || !named {
		t.Errorf("want no crash, an aborted run and %s; got\n%s", flag, encode(report))
	}
}

func TestReplayThatIsRefusedCannotTell(t *testing.T) {
	address, _ := database(t)
	for _, route := range []string{"clean", "careless", "stock"} {
		t.Run(route, func(t *testing.T) {
			config := refusedService(route, "-database", address)
			if route == "stock" {
				config = refusedService(route, "-server", address)
				config.Inducers = []Inducer{inducerFile}
			}
			allowed := config
			allowed.Permit.Connect = []string{address}
			checkCannotTell(t, mustReplay(t, config, mustRun(t, allowed)), "--allow="+address)
		})
	}
}

func TestReplayOfATestThatIsRefusedCannotTell(t *testing.T) {
	address, _ := database(t)
	t.Setenv("DATABASE", address)
	config := in("dialer", Config{Inducers: []Inducer{inducerFile}})
	config.Options.Test = true
	allowed := config
	allowed.Permit.Connect = []string{address}
	found := mustRun(t, allowed)
	checkCannotTell(t, mustReplay(t, config, found), "--allow="+address)
	t.Setenv("ALWAYS", "1") // Now the test fails with no fault too.
	checkCannotTell(t, mustReplay(t, config, found), "--allow="+address)
}

func TestHarmlessRefusalsLetAMendedCrashPass(t *testing.T) {
	address, _ := database(t)
	config := refusedService("size", "-server", address, "-log", filepath.Join(precious(t), "log"))
	config.Inducers = []Inducer{inducerFile}
	found := mustRun(t, config)
	if again := mustReplay(t, config, found); len(again.Crashes) != 1 || again.Aborted {
		t.Error(encode(again))
	}
	config.Args = append(config.Args, "-mended")
	if mended := mustReplay(t, config, found); len(mended.Crashes)+len(mended.Warnings) > 0 || mended.Aborted {
		t.Error(encode(mended))
	}
}

func TestHarmlessWriteHidesNoCrash(t *testing.T) {
	for name, args := range map[string][]string{
		"with a random message":       {"random"},
		"that does not come again":    {"once"},
		"that comes again only once":  {"twice"},
		"if the service cannot start": {"check", "-picky"},
	} {
		t.Run(name, func(t *testing.T) {
			marks := precious(t)
			config := refusedService(args[0], append(args[1:], "-marks", marks, "-log", filepath.Join(precious(t), "log"))...)
			config.Permit.Write = []string{marks}
			if report := mustRun(t, config); len(report.Crashes) != 1 || len(report.Crashes[0].Refusals) != 1 {
				t.Error(encode(report))
			}
		})
	}
}

func TestHarmlessWriteHidesNoCrashOfATest(t *testing.T) {
	address, _ := database(t)
	t.Setenv("DATABASE", address)
	t.Setenv("ERROR_LOG", filepath.Join(precious(t), "log"))
	config := in("dialer", Config{Inducers: []Inducer{inducerFile}})
	config.Options.Test, config.Permit.Connect = true, []string{address}
	if report := mustRun(t, config); len(report.Crashes) != 1 || len(report.Crashes[0].Refusals) != 1 {
		t.Error(encode(report))
	}
}

func TestConnectionRefusedAtStartupIsNoCrash(t *testing.T) {
	address, _ := database(t)
	config := refusedService("users,orders", "-server", address)
	config.Inducers = nil
	checkCannotTell(t, mustRun(t, config), "--allow="+address)
}

func TestRefusalHidesNoCrashAtTheSameLine(t *testing.T) {
	config := refusedService("save,check", "-log", filepath.Join(precious(t), "log"))
	config.Inducers = []Inducer{inducerNone, inducerInput, inducerClock}
	report := mustRun(t, config)
	if len(report.Crashes) != 1 || report.Crashes[0].Requests[0].Path != "/check" {
		t.Error(encode(report))
	}
}

func TestHandlerThatARefusalStopsCannotPass(t *testing.T) {
	address, _ := database(t)
	checkCannotTell(t, mustRun(t, refusedService("clean", "-database", address)), "--allow="+address)
	marks := precious(t)
	checkCannotTell(t, mustRun(t, refusedService("upload", "-marks", marks)), "--allow-write="+marks)
}

func TestRefusalsThatHideNothingLetARunPass(t *testing.T) {
	address, _ := database(t)
	config := refusedService("audited,fetch", "-log", filepath.Join(precious(t), "log"))
	config.Guide.Inputs = map[string]string{"url": "http://" + address}
	report := mustRun(t, config)
	if report.Aborted || len(permit.OfKind(report.Refusals, permit.Write)) == 0 || len(permit.OfKind(report.Refusals, permit.Connect)) == 0 {
		t.Errorf("want a refused write and connection, and a run that passes; got\n%s", encode(report))
	}
}
