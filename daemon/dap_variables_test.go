package daemon_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// ask sends a request that has to succeed, and returns the body of its response.
func ask[Body any](t *testing.T, e *editor, command string, arguments any) (body Body) {
	t.Helper()
	response := e.mustRequest(t, command, arguments)
	if !response.Success {
		t.Fatalf("%s %+v: %s", command, arguments, response.Message)
	}
	if err := json.Unmarshal(response.Body, &body); err != nil {
		t.Fatal(err)
	}
	return body
}

func TestDAPShowsValues(t *testing.T) {
	d := listen(t, prebuilt(t, "variables"))
	c := dial(t, d)
	c.do(api.MethodFind, find("plum"))
	e := dialEditor(t, d)
	if err := e.attach(t.Context()); err != nil {
		t.Fatal(err)
	}
	frame := ask[dap.StackTraceResponseBody](t, e, "stackTrace", dap.StackTraceArguments{ThreadId: 1}).StackFrames[1].Id
	locals := ask[dap.ScopesResponseBody](t, e, "scopes", dap.ScopesArguments{FrameId: frame}).Scopes[0].VariablesReference
	list := func(arguments dap.VariablesArguments) []dap.Variable {
		return ask[dap.VariablesResponseBody](t, e, "variables", arguments).Variables
	}
	// unfold follows a path of names from the locals.
	unfold := func(path []string) dap.Variable {
		found := dap.Variable{VariablesReference: locals}
		for _, name := range path {
			parts := list(dap.VariablesArguments{VariablesReference: found.VariablesReference})
			i := slices.IndexFunc(parts, func(v dap.Variable) bool { return v.Name == name })
			if i < 0 {
				t.Fatalf("%q: there is no %s in %+v", path, name, parts)
			}
			found = parts[i]
		}
		return found
	}

	for want, path := range map[string][]string{
		`strings.Builder("Tea")`: {"doc", "title"},
		`json.RawMessage("[1]")`: {"doc", "raw"},
		`true`:                   {"decoded", `"a"`, "[2]", `"b"`, `"c"`, "[0]"},
		`"a\xffb"`:               {"byPoint", "{x: 2, y: 1}", "*"},
		`*errors.errorString("file already closed")`: {"wrapped", "err"},
		`"b"`: {"ring", "next", "next", "next", "name"},
		`"c"`: {"queue", "[1]"},
	} {
		v := unfold(path)
		hover := dap.EvaluateArguments{Expression: v.EvaluateName, FrameId: frame, Context: "hover"}
		if hovered := ask[dap.EvaluateResponseBody](t, e, "evaluate", hover).Result; v.Value != want || hovered != want {
			t.Errorf("%q is %s, and %s is %s; want %s", path, v.Value, v.EvaluateName, hovered, want)
		}
	}

	many := unfold([]string{"many"}).VariablesReference
	keys := make(map[string]bool)
	for start := 0; start < 400; start += 100 {
		for _, entry := range list(dap.VariablesArguments{VariablesReference: many, Filter: "indexed", Start: start, Count: 100}) {
			keys[entry.Name] = true
		}
	}
	if len(keys) != 300 {
		t.Errorf("the pages of a map with 300 keys have %d", len(keys))
	}

	c.do(api.MethodStep, api.StepParams{Direction: api.Out})
	if e.mustRequest(t, "variables", dap.VariablesArguments{VariablesReference: many}).Success {
		t.Error("an id outlasts its stop")
	}
}
