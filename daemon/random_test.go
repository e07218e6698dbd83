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

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

var seed = flag.Uint64("seed", 1, "the seed of TestRandomOperations")

const (
	operationsPerActor = 667
	// hangTimeout only turns a hang into a failure that names the operation.
	hangTimeout = 2 * time.Minute
)

// operations lists what an actor can do. Most entries are "next", so that a search often stays on for
// long enough to show whether it loses a match.
var operations = append(slices.Repeat([]string{"next"}, 12),
	"find", "find", "step", "step", "pause", "pause", "clear", "continue", "inspect", "reconnect")

// An actor is a client that performs one of the operations at a time.
type actor interface {
	perform(ctx context.Context, operation string, random *rand.Rand) error
}

// Two clients of the API and one of DAP act at once. A fourth client mostly observes. All must see the
// same states, and no match may be lost or repeated.
func TestRandomOperations(t *testing.T) {
	config := prebuilt(t, "busy", "0")
	t.Setenv("GOMAXPROCS", "4")
	d := listen(t, config)
	observer, observed := dialRecording(t, d)
	observer.do(api.MethodStart, nil)

	apiActors := []*apiActor{{daemon: d}, {daemon: d}}
	editorActor := &dapActor{daemon: d}
	var acting sync.WaitGroup
	var turns sync.RWMutex
	for i, a := range []actor{apiActors[0], apiActors[1], editorActor} {
		acting.Go(func() { actRandomly(t, a, i, &turns, observer) })
	}
	acting.Wait()
	if t.Failed() {
		return
	}

	final := observer.do(api.MethodFind, find("tick"))
	// An editor gets events only from some time after its "configurationDone", but before its next response.
	editorActor.editor.mustRequest(t, "threads", nil)
	observer.do(api.MethodStop, nil)
	<-observer.Done()
	states := observed.states()
	for _, a := range apiActors {
		<-a.client.Done()
		for _, state := range a.notifications.states() {
			if want := states[state.Seq]; !reflect.DeepEqual(state, want) {
				t.Fatalf("one client has the state %+v, and another %+v", state, want)
			}
		}
		if last := a.client.State().Seq; last != final.Seq+1 {
			t.Errorf("a client ends at state %d, want %d", last, final.Seq+1)
		}
	}
	<-editorActor.editor.closed
	if stop := editorActor.lastStop(); stop.Reason != "match" || int64(stop.ThreadId) != final.Stop.Goroutine {
		t.Errorf("the editor last stopped at %+v, want the match in goroutine %d", stop, final.Stop.Goroutine)
	}
	checkMatchSequence(t, states)
}

// actRandomly has the actor with the given index connect, and perform a series of random operations.
//
// If all actors acted at once all the time, no step would ever get to finish. So a third of the
// operations hold turns exclusively, and a step among those is followed by a complete step.
func actRandomly(t *testing.T, a actor, index int, turns *sync.RWMutex, observer testClient) {
	random := rand.New(rand.NewPCG(*seed, uint64(index)))
	operation := "reconnect"
	for n := 0; n < operationsPerActor && !t.Failed(); n++ {
		exclusive := random.IntN(3) == 0
		turn := turns.RLocker()
		if exclusive {
			turn = turns
		}
		turn.Lock()
		ctx, cancel := context.WithTimeout(t.Context(), hangTimeout)
		err := a.perform(ctx, operation, random)
		if err == nil && exclusive && operation == "step" {
			err = completeStep(ctx, observer)
		}
		cancel()
		turn.Unlock()
		if err != nil {
			t.Errorf("client %d, operation %d, %s: %v", index, n, operation, err)
		}
		operation = pick(random, operations...)
	}
}

// completeStep takes a step from a match, and waits for its end. A step from elsewhere might be in a
// goroutine that waits for ever.
func completeStep(ctx context.Context, c testClient) error {
	if _, err := c.Do(ctx, api.MethodFind, find("tick")); err != nil {
		return err
	}
	if c.State().Stop.Past {
		return nil
	}
	_, err := c.Do(ctx, api.MethodStep, api.StepParams{Direction: api.Over})
	return err
}

// checkMatchSequence checks that no match comes twice, and that no match is missing while a search is on.
func checkMatchSequence(t *testing.T, states []api.State) {
	var (
		nextTick [busyGoroutines]int  // one more than the number in each goroutine's last match
		unbroken [busyGoroutines]bool // whether the search has been on since the goroutine's last match

		consecutive, steps, past int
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
		g, n := parseTick(t, state.Stop)
		if n < nextTick[g] || unbroken[g] && n != nextTick[g] {
			t.Errorf("in state %d, goroutine %d goes from %d to %d", state.Seq, g, nextTick[g]-1, n)
		}
		if unbroken[g] {
			consecutive++
		}
		if state.Stop.Past {
			past++
		}
		nextTick[g] = n + 1
		unbroken[g] = !state.Stop.Past
	}
	t.Logf("%d states, %d steps, %d matches: %d with none missing before them, %d past",
		len(states), steps, states[len(states)-1].Matches, consecutive, past)
	if consecutive == 0 || steps == 0 {
		t.Error("the run has tested too little")
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomFind usually repeats one query. The other query has the same matches, but starts a new search.
func randomFind(random *rand.Rand) api.FindParams {
	return find(pick(random, "tick", "tick", "tick", "tick "))
}

// expectedFailure matches the errors that come of another client having been quicker, or of a step in a
// goroutine that stands in the runtime. Some of them are Delve's, and have no code of their own.
var expectedFailure = regexp.MustCompile(`not paused|no text to search|has moved on|no goroutine|no frame|` +
	`not reached any Go code|symbol value for n$|nothing to stepout to`)

// An apiActor is an actor that uses JSON-RPC.
type apiActor struct {
	daemon        *daemon.Daemon
	client        *client.Client
	notifications recorder // covers all of the actor's connections
}

func (a *apiActor) perform(ctx context.Context, operation string, random *rand.Rand) (err error) {
	method := operation
	var params any
	switch operation {
	case "reconnect":
		if a.client != nil {
			a.client.Close()
		}
		a.client, err = client.Dialer{Notify: a.notifications.notify}.Dial(ctx, a.daemon.Endpoint)
		return err
	case "find":
		params = randomFind(random)
	case "step": // It is asynchronous, because a step in a waiting goroutine may never end.
		params = api.StepParams{Direction: pick(random, api.In, api.Over, api.Out), Async: true}
	case "inspect":
		method = api.MethodLocals
	}
	err = a.client.Call(ctx, method, params, new(any))
	if err != nil && expectedFailure.MatchString(err.Error()) {
		return nil
	}
	return err
}

// A dapActor is an actor that uses DAP.
type dapActor struct {
	daemon *daemon.Daemon
	editor *editor
}

// lastStop returns the body of the latest event "stopped" on the present connection, or the zero value.
func (a *dapActor) lastStop() (stop dap.StoppedEventBody) {
	_ = json.Unmarshal(a.editor.lastEvent("stopped"), &stop)
	return stop
}

func (a *dapActor) perform(ctx context.Context, operation string, random *rand.Rand) error {
	if operation == "reconnect" {
		return a.reconnect(ctx)
	}
	thread := map[string]any{"threadId": a.lastStop().ThreadId}
	switch operation {
	case "find":
		return a.request(ctx, "rtsearch/find", randomFind(random))
	case "next", "clear":
		return a.request(ctx, "rtsearch/"+operation, nil)
	case "step":
		return a.request(ctx, pick(random, "stepIn", "next", "stepOut"), thread)
	case "inspect":
		threadsErr := a.request(ctx, "threads", nil)
		stackErr := a.request(ctx, "stackTrace", thread)
		evalErr := a.request(ctx, "evaluate", map[string]any{"expression": "n"})
		return errors.Join(threadsErr, stackErr, evalErr)
	}
	return a.request(ctx, operation, thread)
}

func (a *dapActor) reconnect(ctx context.Context) (err error) {
	if a.editor != nil {
		a.editor.close()
	}
	a.editor, err = newEditor(ctx, a.daemon)
	if err != nil {
		return err
	}
	return a.editor.attach(ctx)
}

// request makes a request, and returns an error unless it succeeds or fails in an expected way.
func (a *dapActor) request(ctx context.Context, command string, arguments any) error {
	response, err := a.editor.request(ctx, command, arguments)
	if err == nil && !response.Success && !expectedFailure.MatchString(response.Message) {
		return fmt.Errorf("%s gives %+v", command, response)
	}
	return err
}
