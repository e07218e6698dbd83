package monkey

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/internal/permit"
)

// refusedService returns the settings for exploring testdata/refused with no faults.
// routes names the handlers to serve, separated by commas. That program describes them, and its other flags.
func refusedService(t *testing.T, routes string, args ...string) Config {
	t.Helper()
	config := subject(t, "refused", append(args, "-routes", routes)...)
	config.Inducers = exploreOnly
	return config
}

// dialerTests returns the settings for the tests of testdata/dialer, and the address of the database that they use.
func dialerTests(t *testing.T) (_ Config, address string) {
	t.Helper()
	config := testsOf(t, "dialer")
	config.Inducers = []Inducer{inducerFile}
	address = startDatabase(t)
	t.Setenv("DATABASE", address)
	return config, address
}

// forbiddenLog returns the path of a log file outside the sandbox.
func forbiddenLog(t *testing.T) string { return filepath.Join(preciousFolder(t), "log") }

// allowing returns a copy of config that lets the program connect to address.
func allowing(config Config, address string) Config {
	config.Permit.Connect = []string{address}
	return config
}

// checkInconclusive checks that a report has no crash but does not pass, and that a warning names the flag to add.
func checkInconclusive(t *testing.T, report *Report, flag string) {
	t.Helper()
	namesFlag := slices.ContainsFunc(report.Warnings, func(warning string) bool { return strings.Contains(warning, flag) })
	if len(report.Crashes) > 0 || !report.Aborted || !namesFlag {
		t.Errorf("want no crash, an aborted run and a warning with %s; got\n%s", flag, storedForm(t, report))
	}
}

// checkCountedDespiteRefusal checks that a report has one crash, which lists one refusal.
func checkCountedDespiteRefusal(t *testing.T, report *Report) {
	t.Helper()
	if len(report.Crashes) != 1 || len(report.Crashes[0].Refusals) != 1 {
		t.Errorf("want one crash that lists one refusal; got\n%s", storedForm(t, report))
	}
}

func TestReplayWithANewRefusalIsInconclusive(t *testing.T) {
	for _, test := range []struct {
		name, route, addressFlag string
		inducer                  Inducer
	}{
		{"the handler answers with an error", "clean", "-database", inducerNone},
		{"the handler crashes earlier", "careless", "-database", inducerNone},
		{"the refusal is at start-up", "stock", "-server", inducerFile},
	} {
		t.Run(test.name, func(t *testing.T) {
			address := startDatabase(t)
			config := refusedService(t, test.route, test.addressFlag, address)
			config.Inducers = []Inducer{test.inducer}
			found := mustRun(t, allowing(config, address))
			checkInconclusive(t, mustReplay(t, config, found), "--allow="+address)
		})
	}
}

func TestReplayOfATestWithANewRefusalIsInconclusive(t *testing.T) {
	config, address := dialerTests(t)
	found := mustRun(t, allowing(config, address))
	checkInconclusive(t, mustReplay(t, config, found), "--allow="+address)

	t.Setenv("ALWAYS", "1") // the test connects even with no fault, and so its baseline fails too
	checkInconclusive(t, mustReplay(t, config, found), "--allow="+address)
}

func TestReplayIgnoresTheRefusalsThatTheCrashLists(t *testing.T) {
	address := startDatabase(t)
	config := refusedService(t, "size", "-server", address, "-log", forbiddenLog(t))
	config.Inducers = []Inducer{inducerFile}
	found := mustRun(t, config)

	again := mustReplay(t, config, found)
	if len(again.Crashes) != 1 || again.Aborted {
		t.Errorf("want the crash again; got\n%s", storedForm(t, again))
	}

	config.Args = append(config.Args, "-mended")
	mended := mustReplay(t, config, found)
	if len(mended.Crashes) > 0 || len(mended.Warnings) > 0 || mended.Aborted {
		t.Errorf("want the mended service to pass; got\n%s", storedForm(t, mended))
	}
}

func TestHarmlessWriteHidesNoCrash(t *testing.T) {
	for _, test := range []struct {
		name, route string
		flags       []string
	}{
		{"with a random message", "random", nil},
		{"that does not come again", "once", nil},
		{"that comes again only once", "twice", nil},
		{"if the service cannot start when the write seems to succeed", "check", []string{"-picky"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			marks := preciousFolder(t)
			config := refusedService(t, test.route, append(test.flags, "-marks", marks, "-log", forbiddenLog(t))...)
			config.Permit.Write = []string{marks}
			checkCountedDespiteRefusal(t, mustRun(t, config))
		})
	}
}

func TestHarmlessWriteHidesNoCrashOfATest(t *testing.T) {
	config, address := dialerTests(t)
	t.Setenv("ERROR_LOG", forbiddenLog(t))
	checkCountedDespiteRefusal(t, mustRun(t, allowing(config, address)))
}

func TestConnectionRefusedAtStartupCausesNoCountedCrash(t *testing.T) {
	address := startDatabase(t)
	config := refusedService(t, "users,orders", "-server", address)
	config.Inducers = Inducers // the crashes must not count when they come with a fault either
	checkInconclusive(t, mustRun(t, config), "--allow="+address)
}

// Both handlers panic in the same function: /save because of the refusal, and /check because of a bug.
func TestRefusalHidesNoOtherCrashAtTheSameLine(t *testing.T) {
	config := refusedService(t, "save,check", "-log", forbiddenLog(t))
	config.Inducers = []Inducer{inducerNone, inducerInput, inducerClock}
	report := mustRun(t, config)
	if len(report.Crashes) != 1 || report.Crashes[0].Requests[0].Path != "/check" {
		t.Errorf("want only the crash of /check; got\n%s", storedForm(t, report))
	}
}

func TestHandlerStoppedByARefusalIsInconclusive(t *testing.T) {
	address := startDatabase(t)
	checkInconclusive(t, mustRun(t, refusedService(t, "clean", "-database", address)), "--allow="+address)

	folder := preciousFolder(t)
	checkInconclusive(t, mustRun(t, refusedService(t, "upload", "-marks", folder)), "--allow-write="+folder)
}

// /audited succeeds although it cannot write its log, and /fetch connects only to the server that its input names.
func TestRefusalsThatHideNothingLetARunPass(t *testing.T) {
	address := startDatabase(t)
	config := refusedService(t, "audited,fetch", "-log", forbiddenLog(t))
	config.Guide.Inputs = map[string]string{"url": "http://" + address}
	report := mustRun(t, config)
	writes := permit.OfKind(report.Refusals, permit.Write)
	connections := permit.OfKind(report.Refusals, permit.Connect)
	if report.Aborted || len(writes) == 0 || len(connections) == 0 {
		t.Errorf("want a refused write, a refused connection and a run that passes; got\n%s", storedForm(t, report))
	}
}
