package daemon_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

var seed = flag.Uint64("seed", 1, "of TestRandomOperations")

// patience only turns a hang into a failure that names the operation.
const patience = time.Minute

// Two clients of the API and one of DAP act at once. A fourth only watches, and
// its record is what they are checked against.
func TestRandomOperations(t *testing.T) {
	t.Setenv("GOMAXPROCS", "4")
	d, record := listen(t, program("busy", "0")), new(journal)
	watcher := dial(t, d, client.Dialer{Notify: record.notify})
	watcher.do(api.MethodStart, nil)

	first, second, editor := &apiActor{}, &apiActor{}, &dapActor{}
	var acting sync.WaitGroup
	var floor sync.RWMutex
	for i, a := range []actor{first, second, editor} {
		acting.Go(func() {
			random := rand.New(rand.NewPCG(*seed, uint64(i)))
			for n, operation := 0, "reconnect"; n < (2000+i)/3 && !t.Failed(); n++ {
				ctx, cancel := context.WithTimeout(t.Context(), patience)
				// If all acted at once all the time, no step would ever be let finish.
				turn := []sync.Locker{&floor, floor.RLocker(), floor.RLocker()}[random.IntN(3)]
				turn.Lock()
				err := a.act(ctx, d, operation, random)
				if err == nil && turn == &floor && operation == "step" {
					err = finishStep(ctx, watcher)
				}
				if turn.Unlock(); err != nil {
					t.Errorf("client %d, operation %d, %s: %v", i, n, operation, err)
				}
				cancel()
				operation = operations[random.IntN(len(operations))]
			}
		})
	}
	if acting.Wait(); t.Failed() {
		return
	}

	final := watcher.do(api.MethodFind, find("tick"))
	watcher.do(api.MethodStop, nil)
	<-watcher.Done()
	for _, a := range []*apiActor{first, second} {
		<-a.Done()
		for _, state := range a.seen.states {
			if want := record.states[state.Seq]; !reflect.DeepEqual(state, want) {
				t.Fatalf("one client has the state %+v, and another %+v", state, want)
			}
		}
		if a.State().Seq != final.Seq+1 {
			t.Errorf("a client ends at state %d, want %d", a.State().Seq, final.Seq+1)
		}
	}
	<-editor.closed
	if want := (stoppedEvent{"match", final.Stop.Goroutine}); editor.stopped != want {
		t.Errorf("the editor last stopped at %+v, want %+v", editor.stopped, want)
	}
	checkMatches(t, record.states)
}

// finishStep takes a step that is sure to end, which one in a waiting goroutine is not.
func finishStep(ctx context.Context, u user) error {
	_, err := u.Do(ctx, api.MethodFind, find("tick"))
	if state := u.State(); err == nil && !state.Stop.Past {
		_, err = u.Do(ctx, api.MethodStep, api.StepParams{Direction: api.Over})
	}
	return err
}

// Most are nexts, so that a search often stays on for long enough to lose a match.
var operations = append(slices.Repeat([]string{"next"}, 12), "find", "find", "step", "step", "pause", "pause", "clear", "continue", "look", "reconnect")

// checkMatches checks that no match comes twice, and that none is missing while the search is on.
func checkMatches(t *testing.T, states []api.State) {
	var (
		last        = [8]int{-1, -1, -1, -1, -1, -1, -1, -1}
		unbroken    [8]bool // the search has been on since the goroutine's last match
		checked     int
		steps, past int
	)
	for i, state := range states[1:] {
		before := states[i]
		if state.Seq != before.Seq+1 {
			t.Fatalf("state %d follows %d", state.Seq, before.Seq)
		}
		if state.Status == api.Running && !state.Searching || !reflect.DeepEqual(state.Query, before.Query) {
			clear(unbroken[:])
		}
		if state.Stop != nil && state.Stop.Reason == api.AtStep {
			steps++
		}
		if state.Matches == before.Matches {
			continue
		}
		g, n := tick(t, state.Stop)
		if n <= last[g] || unbroken[g] && n != last[g]+1 {
			t.Errorf("in state %d, goroutine %d goes from %d to %d", state.Seq, g, last[g], n)
		}
		if unbroken[g] {
			checked++
		}
		if last[g], unbroken[g] = n, !state.Stop.Past; state.Stop.Past {
			past++
		}
	}
	t.Logf("%d states, %d steps, %d matches: %d with none missing before them, %d past", len(states), steps, states[len(states)-1].Matches, checked, past)
	if checked == 0 || steps == 0 {
		t.Error("the run has tested too little")
	}
}

type actor interface {
	act(ctx context.Context, d *daemon.Daemon, operation string, random *rand.Rand) error
}

func randomText(random *rand.Rand) string {
	return []string{"tick", "tick", "tick", "tick "}[random.IntN(4)]
}

type apiActor struct {
	*client.Client
	seen journal
}

func (a *apiActor) act(ctx context.Context, d *daemon.Daemon, operation string, random *rand.Rand) (err error) {
	var params any
	switch operation {
	case "reconnect":
		if a.Client != nil {
			a.Close()
		}
		a.Client, err = client.Dialer{Notify: a.seen.notify}.Dial(ctx, d.Endpoint)
		return err
	case "find":
		params = find(randomText(random))
	case "step": // which may never end, in a goroutine that is waiting
		params = api.StepParams{Direction: []api.Direction{api.In, api.Over, api.Out}[random.IntN(3)], Async: true}
	case "look":
		operation = api.MethodLocals
	}
	err = a.Call(ctx, operation, params, new(any))
	if err != nil && excusable.MatchString(err.Error()) {
		return nil
	}
	return err
}

// excusable matches the refusals that come of another client's having been quicker,
// or of a step in a goroutine that stands in the runtime.
var excusable = regexp.MustCompile(`not paused|no text to search|has moved on|no goroutine|no frame|not reached any Go code|symbol value for n$|nothing to stepout to`)

type stoppedEvent struct {
	Reason   string
	ThreadID int64
}

type dapMessage struct {
	Command, Event, Message string
	Success                 bool
	Body                    json.RawMessage
}

type dapActor struct {
	ws        *websocket.Conn
	responses chan dapMessage
	closed    chan struct{}

	mu      sync.Mutex
	stopped stoppedEvent
}

func (a *dapActor) act(ctx context.Context, d *daemon.Daemon, operation string, random *rand.Rand) (err error) {
	a.mu.Lock()
	thread := map[string]any{"threadId": a.stopped.ThreadID}
	a.mu.Unlock()
	switch operation {
	case "reconnect":
		if a.ws != nil {
			a.ws.Close()
			<-a.closed
		}
		if a.ws, err = (client.Dialer{}).DialDAP(ctx, d.Endpoint); err != nil {
			return err
		}
		a.responses, a.closed = make(chan dapMessage, 1), make(chan struct{})
		go a.read()
		return errors.Join(a.ask(ctx, "initialize", nil), a.ask(ctx, "attach", nil), a.ask(ctx, "configurationDone", nil))
	case "find":
		return a.ask(ctx, "rtsearch/find", find(randomText(random)))
	case "next", "clear":
		return a.ask(ctx, "rtsearch/"+operation, nil)
	case "step":
		return a.ask(ctx, []string{"stepIn", "next", "stepOut"}[random.IntN(3)], thread)
	case "look":
		return errors.Join(a.ask(ctx, "threads", nil), a.ask(ctx, "stackTrace", thread), a.ask(ctx, "evaluate", map[string]any{"expression": "n"}))
	}
	return a.ask(ctx, operation, thread)
}

// ask waits for a response.
func (a *dapActor) ask(ctx context.Context, command string, arguments any) error {
	if err := a.ws.WriteJSON(map[string]any{"seq": 1, "type": "request", "command": command, "arguments": arguments}); err != nil {
		return err
	}
	select {
	case r := <-a.responses:
		if r.Command != command || !r.Success && !excusable.MatchString(r.Message) {
			return fmt.Errorf("%s gives %+v", command, r)
		}
		return nil
	case <-a.closed:
		return client.ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (a *dapActor) read() {
	defer close(a.closed)
	for {
		var m dapMessage
		if a.ws.ReadJSON(&m) != nil {
			return
		} else if m.Command != "" {
			a.responses <- m
		} else if m.Event == "stopped" {
			a.mu.Lock()
			_ = json.Unmarshal(m.Body, &a.stopped)
			a.mu.Unlock()
		}
	}
}
