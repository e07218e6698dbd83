// This program is a client of revision 3 of the API, as a user would have written it from that
// revision's docs/api.md. It must keep compiling and working, so do not edit it.
//
// It talks to the daemon named "step" in the module given by its argument, and prints what it learns.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

var ctx = context.Background()

func main() {
	module := os.Args[1]
	_, err := client.Lookup(module, "absent")
	fmt.Println("an unknown name is ErrNoDaemon:", errors.Is(err, client.ErrNoDaemon))

	endpoint, err := client.Lookup(module, "step")
	check(err)
	notified := make(map[string]bool)
	dialer := client.Dialer{
		Notify:  func(method string, _ json.RawMessage) { notified[method] = true },
		NetDial: new(net.Dialer).DialContext,
	}
	c, err := dialer.Dial(ctx, endpoint)
	check(err)
	defer c.Close()
	fmt.Println("the first status:", c.State().Status)

	do(c, api.MethodStart, api.StartParams{Paused: true})
	do(c, api.MethodFind, api.FindParams{Query: api.Query{Text: "HELLO PLUM", IgnoreCase: true}})
	m := c.State().Stop.Match
	fmt.Printf("the match: %q in %s, origin %v\n", m.Exact()[m.Start:m.End], filepath.Base(m.File), m.Origin)
	lookAround(c)

	do(c, api.MethodStep, api.StepParams{Direction: api.Over})
	do(c, api.MethodMute, api.Line{File: m.File, Line: 13})
	do(c, api.MethodNext, api.NextParams{Filter: api.Every})
	do(c, api.MethodUnmute, nil)
	do(c, api.MethodClear, nil)
	do(c, api.MethodNext, nil)
	do(c, api.MethodAttend, api.AttendParams{On: true})
	do(c, api.MethodRestart, api.StartParams{Paused: true})
	do(c, api.MethodPause, nil)
	do(c, api.MethodOwn, nil)
	do(c, api.MethodStatus, nil)
	do(c, api.MethodStop, nil)

	last, err := c.Await(ctx, (*api.State).Settled)
	check(err)
	fmt.Println("the daemon stopped the program:", last.Exit.Stopped)
	<-c.Done()
	_, err = c.Do(ctx, api.MethodContinue, nil)
	fmt.Println("a later call is ErrClosed:", errors.Is(err, client.ErrClosed))
	fmt.Println("notified of state, match, exit:", notified[api.NotifyState], notified[api.NotifyMatch], notified[api.NotifyExit])
}

// do calls a method, and prints where the program is afterwards.
func do(c *client.Client, method string, params any) {
	state, err := c.Do(ctx, method, params)
	var refusal *api.Error
	if errors.As(err, &refusal) {
		fmt.Printf("%s: error %d\n", method, refusal.Code)
		return
	}
	check(err)
	switch stop := state.Stop; {
	case stop == nil:
		fmt.Printf("%s: %s\n", method, state.Status)
	case len(stop.Frames) == 0:
		fmt.Printf("%s: %s\n", method, stop.Reason)
	default:
		fmt.Printf("%s: %s on line %d\n", method, stop.Reason, stop.Frames[stop.Focus].Line)
	}
}

// lookAround prints some of the paused program's stack and variables.
func lookAround(c *client.Client) {
	var stack api.Stack
	check(c.Call(ctx, api.MethodStack, nil, &stack))
	fmt.Println("the caller:", stack.Frames[1].Function)

	var locals []api.Variable
	check(c.Call(ctx, api.MethodLocals, api.Scope{}, &locals))
	fmt.Println("a local:", locals[1].Name, locals[1].Type, locals[1].Value)

	var value api.Variable
	caller := 1
	check(c.Call(ctx, api.MethodEval, api.EvalParams{Expr: "i + 10", Scope: api.Scope{Frame: &caller}}, &value))
	fmt.Println("i + 10:", value.Value)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
