// These tests are a client of revision 3 of the API, which has been released. They use each name,
// field and method that packages api and client had then. If one of them fails, or does not
// compile, then programs of users break too: change the packages, and not these tests.
// daemon/testdata/released is a whole client of that revision, which the tests of package daemon run.

package client_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

// The functions and methods keep their signatures.
var (
	_ func(*api.Query, string)                                                         = (*api.Query).SetText
	_ func(*api.Query) string                                                          = (*api.Query).Exact
	_ func(*api.Query, api.Query) bool                                                 = (*api.Query).Equal
	_ func(api.Filter) error                                                           = api.Filter.Check
	_ func(*api.State) bool                                                            = (*api.State).Settled
	_ func(*api.Match) string                                                          = (*api.Match).Exact
	_ func(*api.Error) string                                                          = (*api.Error).Error
	_ func(int, string, ...any) *api.Error                                             = api.Errorf
	_ func(string) ([]api.Endpoint, error)                                             = client.List
	_ func(string) ([]api.Endpoint, error)                                             = client.ListTree
	_ func(string, string) (api.Endpoint, error)                                       = client.Lookup
	_ func(client.Dialer, context.Context, api.Endpoint) (*client.Client, error)       = client.Dialer.Dial
	_ func(client.Dialer, context.Context, api.Endpoint) (*websocket.Conn, error)      = client.Dialer.DialDAP
	_ func(*client.Client)                                                             = (*client.Client).Close
	_ func(*client.Client) <-chan struct{}                                             = (*client.Client).Done
	_ func(*client.Client) *api.State                                                  = (*client.Client).State
	_ func(*client.Client, context.Context, func(*api.State) bool) (*api.State, error) = (*client.Client).Await
	_ func(*client.Client, context.Context, string, any, any) error                    = (*client.Client).Call
	_ func(*client.Client, context.Context, string, any) (*api.State, error)           = (*client.Client).Do
)

// The conversions, such as int(1), fail to compile if the type of a field changes.
func TestReleasedTypesKeepTheirJSON(t *testing.T) {
	line := api.Line{File: "f", Line: int(1)}
	query := api.Query{Text: "t", Bytes: []byte{1}, IgnoreCase: true, WholeWord: true, Regexp: true, NoShortcuts: true, At: line}
	const queryFields = `"text":"t","bytes":"AQ==","ignoreCase":true,"wholeWord":true,"regexp":true,"exact":true,"at":{"file":"f","line":1}`
	raw := json.RawMessage("1")

	for _, test := range []struct {
		value any
		want  string
	}{
		{[]string{api.Path, api.DAPPath, api.JSONRPC}, `["/v1","/v1/dap","2.0"]`},
		{[]int{min(api.Revision, 3), api.MaxMessage, api.MaxFrames}, `[3,1048576,200]`},
		{
			[]string{
				api.MethodStatus, api.MethodStart, api.MethodRestart, api.MethodFind, api.MethodNext, api.MethodClear,
				api.MethodContinue, api.MethodPause, api.MethodStep, api.MethodMute, api.MethodUnmute, api.MethodStack,
				api.MethodLocals, api.MethodEval, api.MethodAttend, api.MethodOwn, api.MethodStop,
			},
			`["status","start","restart","find","next","clear","continue","pause","step","mute","unmute","stack",` +
				`"locals","eval","attend","own","stop"]`,
		},
		{[]string{api.NotifyProgress, api.NotifyState, api.NotifyMatch, api.NotifyExit}, `["progress","state","match","exit"]`},
		{
			[]int{api.CodeParse, api.CodeInvalidRequest, api.CodeUnknownMethod, api.CodeInvalidParams, api.CodeFailed, api.CodeState},
			`[-32700,-32600,-32601,-32602,1,2]`,
		},
		{[]api.Filter{api.Every, api.New, api.Origin}, `["every","new","origin"]`},
		{[]api.Direction{api.In, api.Over, api.Out}, `["in","over","out"]`},
		{[]api.Status{api.Idle, api.Building, api.Running, api.Paused, api.Ended}, `["idle","building","running","paused","ended"]`},
		{
			[]api.Reason{api.AtEntry, api.AtMatch, api.AtStep, api.AtPause, api.AtBreakpoint, api.AtPanic},
			`["entry","match","step","pause","breakpoint","panic"]`,
		},

		{api.Endpoint{Name: "n", URL: "u", Token: "t", Daemon: int(1)}, `{"name":"n","url":"u","token":"t","daemon":1}`},
		{api.StartParams{Paused: true}, `{"paused":true}`},
		{
			api.FindParams{Query: query, NextParams: api.NextParams{Filter: api.New, Async: true}},
			`{` + queryFields + `,"filter":"new","async":true}`,
		},
		{api.StepParams{Direction: api.In, Goroutine: int64(1), Async: true}, `{"direction":"in","goroutine":1,"async":true}`},
		{api.EvalParams{Expr: "e", Scope: api.Scope{Goroutine: int64(1), Frame: new(2)}}, `{"expr":"e","goroutine":1,"frame":2}`},
		{api.AttendParams{On: true}, `{"on":true}`},
		{
			api.Message{Version: "v", ID: raw, Method: "m", Params: raw, Result: raw, Error: &api.Error{Code: int(1), Message: "m"}},
			`{"jsonrpc":"v","id":1,"method":"m","params":1,"result":1,"error":{"code":1,"message":"m"}}`,
		},
		{api.Progress{Compiled: int(1), Package: "p"}, `{"compiled":1,"package":"p"}`},
		{api.Variable{Name: "n", Type: "t", Value: "v"}, `{"name":"n","type":"t","value":"v"}`},
		{api.State{}, `{"seq":0,"name":"","status":"","daemon":0,"searching":false,"matches":0}`},
		{
			api.State{
				Seq: uint64(1), Name: "n", Status: api.Idle, Daemon: int(2), Log: "l", Error: "e",
				Program: &api.Program{PID: int(3), Attached: true, Packages: int(4), Sites: int(5), Unprobed: int(6), Warnings: []string{"w"}},
				Query:   &query, Filter: api.New, Searching: true, Matches: int(7), Muted: []api.Line{line},
				Stop: &api.Stop{}, Exit: &api.Exit{Code: int(8), Stopped: true, Detached: true},
			},
			`{"seq":1,"name":"n","status":"idle","daemon":2,"log":"l","error":"e",` +
				`"program":{"pid":3,"attached":true,"packages":4,"sites":5,"unprobed":6,"warnings":["w"]},` +
				`"query":{` + queryFields + `},"filter":"new","searching":true,"matches":7,"muted":[{"file":"f","line":1}],` +
				`"stop":{"number":0,"reason":"","goroutine":0,"stack":null,"focus":0},"exit":{"code":8,"stopped":true,"detached":true}}`,
		},
		{
			api.Stop{
				Number: uint64(1), Reason: api.AtMatch, Message: "m", Breakpoint: int(2), Past: true,
				Stack: api.Stack{Goroutine: int64(3), Focus: int(4), Frames: []api.Frame{{Function: "g", File: "f", Line: int(5), Edited: true}}},
				Match: &api.Match{
					File: "f", Line: int(1), Column: int(2), EndLine: int(3), EndColumn: int(4), Expr: "e", Type: string("t"),
					Origin: true, Edited: true, Via: "v", Outside: true,
					Value: "x", Bytes: []byte{1}, Start: int(5), End: int(6), Offset: int(7), Length: int(8),
				},
			},
			`{"number":1,"reason":"match","goroutine":3,"stack":[{"function":"g","file":"f","line":5,"edited":true}],"focus":4,` +
				`"match":{"file":"f","line":1,"column":2,"endLine":3,"endColumn":4,"expr":"e","type":"t","origin":true,"edited":true,` +
				`"via":"v","outside":true,"value":"x","bytes":"AQ==","start":5,"end":6,"offset":7,"length":8},` +
				`"message":"m","breakpoint":2,"past":true}`,
		},
	} {
		if got, err := json.Marshal(test.value); err != nil || string(got) != test.want {
			t.Errorf("a %T is encoded as\n%s, %v; want\n%s", test.value, got, err, test.want)
		}
	}
}

func TestReleasedQueryCompiles(t *testing.T) {
	compiled, err := (&api.Query{Text: "PLUM", IgnoreCase: true}).Compile()
	if err != nil {
		t.Fatal(err)
	}
	start, end, found := compiled.Locate("a plum")
	if !found || start != 2 || end != 6 || !compiled.Match("plum") || compiled.Text != "PLUM" {
		t.Errorf("Locate = %d, %d, %v", start, end, found)
	}
}
