package daemon_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/instrument"
)

// No test here is parallel: a process has one daemon at a time.
func TestMain(m *testing.M) {
	instrument.Intercept()
	// State files go to a folder of the tests' own, but builds keep their cache.
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	own, failed := os.MkdirTemp("", "rtsearch-test-")
	if err := errors.Join(err, failed, os.Setenv("GOCACHE", strings.TrimSpace(string(cache))), os.Setenv("XDG_CACHE_HOME", own)); err != nil {
		panic(err)
	}
	defer os.RemoveAll(own)
	m.Run()
}

// program describes one of testdata's.
func program(name string, args ...string) daemon.Config {
	return daemon.Config{Program: daemon.Program{
		Package: "./" + name, Args: args, Options: instrument.Options{Dir: "testdata"}, Streams: daemon.Streams{NoInput: true},
	}}
}

func listen(t testing.TB, config daemon.Config) *daemon.Daemon {
	t.Helper()
	d, err := daemon.Listen(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	return d
}

// A user is a client that fails the test on an error.
type user struct {
	*client.Client
	t testing.TB
}

func dial(t testing.TB, d *daemon.Daemon, dialer client.Dialer) user {
	t.Helper()
	c, err := dialer.Dial(t.Context(), d.Endpoint)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return user{c, t}
}

func (u user) do(method string, params any) *api.State {
	u.t.Helper()
	state, err := u.Do(u.t.Context(), method, params)
	if err != nil {
		u.t.Fatalf("%s: %v", method, err)
	}
	return state
}

// refused checks the error of a request.
func (u user) refused(method string, params any, code int, message string) {
	u.t.Helper()
	err := u.Call(u.t.Context(), method, params, new(any))
	if refusal, ok := errors.AsType[*api.Error](err); !ok || refusal.Code != code || !strings.Contains(refusal.Message, message) {
		u.t.Errorf("%s gives %#v, want code %d and %q", method, err, code, message)
	}
}

func find(text string) api.FindParams { return api.FindParams{Query: api.Query{Text: text}} }

// watch is like find, but does not wait.
func watch(text string) api.FindParams {
	return api.FindParams{Query: api.Query{Text: text}, NextParams: api.NextParams{Async: true}}
}

// tick reads a match in testdata/busy.
func tick(t testing.TB, stop *api.Stop) (goroutine, n int) {
	if _, err := fmt.Sscanf(stop.Match.Value, "tick %d %d", &goroutine, &n); err != nil {
		t.Errorf("the match is %+v", stop.Match)
	}
	return goroutine, n
}
