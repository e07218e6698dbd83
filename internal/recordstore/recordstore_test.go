// The tests in this file need no program. The tests in cmd/rtsearch cover the store with one.

package recordstore

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// isolate gives the test a runtime folder and a temporary folder of its own. It returns the folder of a new module.
func isolate(t *testing.T) (module string) {
	module = newModule(t, t.TempDir())
	t.Setenv(runtimeVariable, t.TempDir())
	testenv.SetTempDir(t, t.TempDir())
	return module
}

func newModule(t *testing.T, dir string) string {
	must(t, os.MkdirAll(dir, 0o777))
	must(t, os.WriteFile(filepath.Join(dir, "go.mod"), nil, 0o666))
	return dir
}

// program returns the configuration of the program in a subfolder of a module.
func program(module, name string) Config {
	return Config{Name: name, Dir: module, PackageDir: filepath.Join(module, name)}
}

// start begins a run that lasts at most as long as the test.
func start(t *testing.T, config Config) *Recording {
	t.Helper()
	awaitTick()
	r, err := Begin(config)
	must(t, err)
	t.Cleanup(r.End)
	return r
}

// end ends a run later than anything before it.
func end(r *Recording) {
	awaitTick()
	r.End()
}

// awaitTick returns when the clock has moved, so that no two events get one time. On Windows it moves 64 times a second.
func awaitTick() {
	for before := time.Now().UnixNano(); time.Now().UnixNano() == before; {
		runtime.Gosched()
	}
}

// finished returns a run that has just ended.
func finished(t *testing.T, config Config) *Recording {
	t.Helper()
	r := start(t, config)
	end(r)
	return r
}

// backdate makes it look as if a run was last alive some time ago.
func backdate(t *testing.T, r *Recording, age time.Duration) {
	then := time.Now().Add(-age)
	must(t, os.Chtimes(r.entry.descriptionPath(), then, then))
}

func exists(r *Recording) bool {
	_, err := os.Stat(r.entry.dir)
	return err == nil
}

// expectList checks that List gives the runs of the recordings, in that order.
func expectList(t *testing.T, folder string, want ...*Recording) {
	t.Helper()
	runs, err := List(folder)
	must(t, err)
	same := func(got Run, r *Recording) bool { return got.Path == r.Run().Path && got.Running == r.Run().Running }
	if !slices.EqualFunc(runs, want, same) {
		t.Fatalf("List gives these runs, and not the %d expected:\n%+v", len(want), runs)
	}
}

func TestRunWithNoRecordSupersedesOnlyTheEndedRunsOfItsProgram(t *testing.T) {
	module := isolate(t)
	running := start(t, program(module, "shop"))
	ended := finished(t, program(module, "shop"))
	other := finished(t, program(module, "worker"))
	expectList(t, module, running, other, ended)
	Supersede(program(module, "shop"))
	expectList(t, module, running, other)
}

func TestBothStoresAreSearched(t *testing.T) {
	module := isolate(t)
	runtimeDir := os.Getenv(runtimeVariable)
	t.Setenv(runtimeVariable, filepath.Join(runtimeDir, "absent"))
	inTemp := finished(t, program(module, "shop"))
	replaced := finished(t, program(module, "worker"))
	t.Setenv(runtimeVariable, runtimeDir)
	inRuntime := finished(t, program(module, "worker"))
	if filepath.Dir(inTemp.entry.dir) != paths.PrivateTempDirs()[0] || filepath.Dir(inRuntime.entry.dir) != storeIn(runtimeDir) {
		t.Errorf("the runs are in %s and %s", inTemp.entry.dir, inRuntime.entry.dir)
	}
	expectList(t, module, inRuntime, inTemp)
	if n, err := Forget(module); n != 2 || err != nil || exists(inTemp) || exists(inRuntime) || exists(replaced) {
		t.Errorf("Forget = %v, %v", n, err)
	}
}

func TestOnlyTheLastRunOfAProgramIsKept(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*Config)
		same   bool
	}{
		"arguments":     {func(c *Config) { c.Args = []string{"-v"} }, true},
		"numbered name": {func(c *Config) { c.Name = "shop-2" }, true},
		"folder":        {func(c *Config) { c.Dir, c.Packages = c.PackageDir, []string{"."} }, true},
		"package":       {func(c *Config) { c.PackageDir += "2" }, false},
		"Go file":       {func(c *Config) { c.Packages = []string{"shop/generate.go"} }, false},
		"binary":        {func(c *Config) { c.Exec = "/bin/shop" }, false},
		"test":          {func(c *Config) { c.Test = true }, false},
		"given name":    {func(c *Config) { c.GivenName = "blue" }, false},
	} {
		t.Run(name, func(t *testing.T) {
			config := program(isolate(t), "shop")
			first := finished(t, config)
			test.change(&config)
			start(t, config)
			if exists(first) == test.same {
				t.Errorf("the earlier record exists: %v", exists(first))
			}
		})
	}
}

func TestCommandReplacesOnlyTheRecordOfTheSameCommandLine(t *testing.T) {
	config := program(isolate(t), "shop")
	config.Command = []string{"make", "run"}
	first := finished(t, config)
	config.Command = []string{"make", "test"}
	second := finished(t, config)
	start(t, config)
	if !exists(first) || exists(second) {
		t.Errorf("the record of make run exists: %v; the earlier one of make test: %v", exists(first), exists(second))
	}
}

func TestTwoRunsOfOneProgramAtOnce(t *testing.T) {
	module := isolate(t)
	long := start(t, program(module, "shop"))
	short := start(t, program(module, "shop"))
	expectList(t, module, short, long)
	end(short)
	expectList(t, module, long, short)
	end(long)
	expectList(t, module, long)
	if exists(short) {
		t.Error("the run that ended first is kept")
	}
}

func TestRunBelongsToItsModulesAndTheirWorkspace(t *testing.T) {
	isolate(t)
	workspace := t.TempDir()
	must(t, os.WriteFile(filepath.Join(workspace, "go.work"), nil, 0o666))
	web, tools := newModule(t, filepath.Join(workspace, "web")), newModule(t, filepath.Join(workspace, "tools"))
	must(t, os.Mkdir(filepath.Join(web, "shop"), 0o777)) // Only a folder that exists can have its links resolved, such as /var on macOS.
	shop := finished(t, program(web, "shop"))
	lint := finished(t, Config{Dir: web, PackageDir: tools, Args: []string{"a b"}, Test: true})
	expectList(t, filepath.Join(web, "shop"), lint, shop)
	expectList(t, workspace, lint, shop)
	expectList(t, t.TempDir())
	runs, err := List(tools)
	if err != nil || len(runs) != 1 || !runs[0].Test || runs[0].Args[0] != "a b" || runs[0].Ended.Before(runs[0].Started) {
		t.Errorf("List = %+v, %v", runs, err)
	}
	if n, err := Forget(tools); n != 1 || err != nil {
		t.Errorf("Forget = %v, %v", n, err)
	}
	expectList(t, workspace, shop)
}

func TestRecordExpiresADayAfterItsRunHasEnded(t *testing.T) {
	module := isolate(t)
	running := start(t, program(module, "running"))
	fresh := finished(t, program(module, "fresh"))
	expired := finished(t, program(module, "expired"))
	damaged := finished(t, program(module, "damaged"))
	must(t, os.WriteFile(damaged.entry.descriptionPath(), []byte("{"), fileMode))
	backdate(t, fresh, 23*time.Hour)
	for _, r := range []*Recording{running, expired, damaged} {
		backdate(t, r, 25*time.Hour)
	}
	expectList(t, module, running, fresh)
	Sweep()
	if !exists(running) || !exists(fresh) || exists(expired) || exists(damaged) {
		t.Error("after the sweep, these exist:", exists(running), exists(fresh), exists(expired), exists(damaged))
	}
}

func TestLongRunKeepsItsRecordIfRtsearchIsKilled(t *testing.T) {
	module := isolate(t)
	synctest.Test(t, func(t *testing.T) {
		r, err := Begin(program(module, "shop"))
		must(t, err)
		defer r.End()
		time.Sleep(2*lifetime + time.Second) // on the bubble's clock
		must(t, r.lock.Close())              // as the system does at a kill
		runs, err := List(module)
		if err != nil || len(runs) != 1 || runs[0].Running || time.Since(runs[0].Ended) > heartbeatPeriod {
			t.Errorf("List = %+v, %v", runs, err)
		}
	})
}

func TestOldestRecordsMakeRoom(t *testing.T) {
	const running, ended = true, false
	sized := func(running bool, mebibytes int64) *entry {
		e := &entry{running: running, lastAlive: time.Now(), size: mebibytes << 20}
		e.Program = fmt.Sprintf("%p", e)
		return e
	}
	var many []*entry
	for range maxRuns + 1 {
		many = append(many, sized(ended, 1))
	}
	for name, test := range map[string]struct {
		entries []*entry
		kept    int
	}{
		"by size":          {[]*entry{sized(running, 170), sized(ended, 170), sized(ended, 170), sized(ended, 9), sized(ended, 1)}, 3},
		"but not the last": {[]*entry{sized(running, 300), sized(running, 300), sized(ended, 170), sized(ended, 1)}, 3},
		"by number":        {many, maxRuns},
	} {
		if kept := keptEntries(test.entries); !slices.Equal(kept, test.entries[:test.kept]) {
			t.Errorf("%s: %d entries are kept, want the first %d", name, len(kept), test.kept)
		}
	}
}

func TestSizeOfARecordIsTheRoomThatItTakes(t *testing.T) {
	r := finished(t, program(isolate(t), "shop"))
	if e, _ := readEntry(r.entry.dir); e.size == 0 || e.size > 32<<20 {
		t.Errorf("an empty record counts as %d bytes", e.size)
	}
}

func TestForgetErasesARecordThatIsStillOpen(t *testing.T) {
	module := isolate(t)
	r := start(t, program(module, "shop"))
	f, err := os.OpenFile(r.Run().Path, os.O_RDWR, 0)
	must(t, err)
	defer f.Close()
	secret := bytes.Repeat([]byte("hunter2 "), 20_000)
	offsets := []int64{0, 5<<20 + 4001, 100 << 20}
	for _, offset := range offsets {
		_, err := f.WriteAt(secret, offset)
		must(t, err)
	}
	if n, err := Forget(module); n != 1 || err != nil {
		t.Fatalf("Forget = %v, %v", n, err)
	}
	for _, offset := range offsets {
		_, err := f.ReadAt(secret, offset)
		if err != nil || len(bytes.Trim(secret, "\x00")) > 0 {
			t.Errorf("the text at %d is not erased: %v", offset, err)
		}
	}
	expectList(t, module)
	must(t, f.Close())
	r.End()
	if exists(r) {
		t.Error("the run has a folder after its end")
	}
}

func TestEnvironNamesNoRecordButItsOwn(t *testing.T) {
	r := start(t, program(isolate(t), "shop"))
	t.Setenv(record.Variable, "inherited")
	if got := environ.Get(r.Environ(nil), record.Variable); got != r.Run().Path {
		t.Errorf("the variable is %q", got)
	}
	var none *Recording
	none.End()
	if got := environ.Get(none.Environ(nil), record.Variable); got != "" || none.Run().Path != "" {
		t.Errorf("with no record, the variable is %q", got)
	}
}
