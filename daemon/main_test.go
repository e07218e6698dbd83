package daemon_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/daemon/internal/testprog"
	"github.com/rtsearch/rtsearch/instrument"
)

// No test here is parallel, because a process has one daemon at a time.
func TestMain(m *testing.M) { testprog.Main(m) }

// fromSource configures a daemon that builds a program of testdata at each start.
func fromSource(name string, args ...string) daemon.Config {
	return daemon.Config{Program: daemon.Program{
		Packages: []string{"./" + name},
		Args:     args,
		Options:  instrument.Options{Dir: "testdata"},
		Streams:  daemon.Streams{NoInput: true},
	}}
}

// prebuilt is like fromSource, but runs a binary that all tests share. It skips the test under -short.
func prebuilt(t testing.TB, name string, args ...string) daemon.Config {
	t.Helper()
	config := fromSource(name, args...)
	config.Name = name
	config.Exec = testprog.Build(t, "testdata", name).Path
	return config
}

// listen starts a daemon that ends with the test.
func listen(t testing.TB, config daemon.Config) *daemon.Daemon {
	t.Helper()
	d, err := daemon.Listen(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	return d
}

// A testClient is a client whose helper methods fail the test if the daemon answers unexpectedly.
type testClient struct {
	*client.Client
	t testing.TB
}

// dial connects a client that is closed when the test ends.
func dial(t testing.TB, d *daemon.Daemon) testClient {
	t.Helper()
	return dialWith(t, d, client.Dialer{})
}

// dialRecording is like dial, but also records the client's notifications.
func dialRecording(t testing.TB, d *daemon.Daemon) (testClient, *recorder) {
	t.Helper()
	r := new(recorder)
	return dialWith(t, d, client.Dialer{Notify: r.notify}), r
}

func dialWith(t testing.TB, d *daemon.Daemon, dialer client.Dialer) testClient {
	t.Helper()
	c, err := dialer.Dial(t.Context(), d.Endpoint)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return testClient{c, t}
}

// do calls a method that must succeed, and returns the state that it answers with.
func (c testClient) do(method string, params any) *api.State {
	c.t.Helper()
	state, err := c.Do(c.t.Context(), method, params)
	if err != nil {
		c.t.Fatalf("%s: %v", method, err)
	}
	return state
}

// wantError calls a method that must fail with the given code, and with a message that contains text.
func (c testClient) wantError(method string, params any, code int, text string) api.Error {
	c.t.Helper()
	err := c.Call(c.t.Context(), method, params, new(any))
	coded, ok := errors.AsType[*api.Error](err)
	if !ok || coded.Code != code || !strings.Contains(coded.Message, text) {
		c.t.Fatalf("%s gives %#v, want code %d and %q", method, err, code, text)
	}
	return *coded
}

// await waits for a state that satisfies wanted.
func (c testClient) await(wanted func(*api.State) bool) {
	c.t.Helper()
	if _, err := c.Await(c.t.Context(), wanted); err != nil {
		c.t.Fatal(err)
	}
}

// A recorder keeps the notifications that a client receives.
type recorder struct {
	mu       sync.Mutex
	methods  []string
	received []api.State
}

func (r *recorder) notify(method string, params json.RawMessage) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.methods = append(r.methods, method)
	if method != api.NotifyState {
		return
	}
	var state api.State
	if err := json.Unmarshal(params, &state); err == nil {
		r.received = append(r.received, state)
	}
}

// states returns the states so far, in order.
func (r *recorder) states() []api.State {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.received)
}

// has reports whether there has been a notification with the given method.
func (r *recorder) has(method string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Contains(r.methods, method)
}

// find returns the parameters of a search for text that is answered when the program stops.
func find(text string) api.FindParams { return api.FindParams{Query: api.Query{Text: text}} }

// findAsync is like find, but the search is answered at once.
func findAsync(text string) api.FindParams {
	return api.FindParams{Query: api.Query{Text: text}, NextParams: api.NextParams{Async: true}}
}

// busyGoroutines is how many goroutines of testdata/busy make texts.
const busyGoroutines = 8

// parseTick reads a match in testdata/busy. It returns the program's own index for the goroutine that
// made the text, and how many texts that goroutine had made before.
func parseTick(t testing.TB, stop *api.Stop) (goroutine, n int) {
	t.Helper()
	if _, err := fmt.Sscanf(stop.Match.Value, "tick %d %d", &goroutine, &n); err != nil {
		t.Errorf("the match is %+v", stop.Match)
	}
	return goroutine, n
}

func absolute(t testing.TB, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}
