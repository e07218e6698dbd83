//go:build linux || darwin

package daemon_test

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/answer"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

// greeting is a text that line 12 of testdata/step makes, given the argument "marmalade".
const greeting = "hello marmalade"

// wantGreeting checks that the method "where" leads from the greeting to the line that has put it together.
func (c testClient) wantGreeting() {
	c.t.Helper()
	result, err := c.Where(c.t.Context(), greeting)
	if err != nil || !result.Found() {
		c.t.Fatalf("Where = %+v, %v", result, err)
	}
	first := result.Answers[0]
	if first.File != absolute(c.t, "testdata/step/main.go") || first.Value[first.Start:first.End] != greeting {
		c.t.Errorf("the first answer is %+v", first)
	}
}

func TestWhereAnswersWhilePausedAndAfterTheExit(t *testing.T) {
	config := prebuilt(t, "step", "marmalade")
	config.Linger = true
	c := dial(t, listen(t, config))
	c.wantError(api.MethodWhere, api.WhereParams{Text: greeting}, api.CodeState, "has not been started")
	paused := c.do(api.MethodFind, find(greeting+"!"))
	c.wantGreeting()
	if state := c.do(api.MethodStatus, nil); state.Seq != paused.Seq {
		t.Errorf("the question has changed the state to %+v", state)
	}
	c.wantError(api.MethodWhere, api.WhereParams{Text: " \n"}, api.CodeInvalidParams, "the text is empty")
	c.wantError(api.MethodWhere, api.WhereParams{Text: strings.Repeat("x", answer.MaxText+1)}, api.CodeInvalidParams, "limit")
	c.wantError(api.MethodWhere, api.WhereParams{Text: "a", Query: &api.Query{Text: "a"}}, api.CodeInvalidParams, "either")
	c.wantError(api.MethodWhere, api.WhereParams{Query: &api.Query{Text: "(", Regexp: true}}, api.CodeInvalidParams, "bad pattern")
	var miss struct{ Answers json.RawMessage }
	err := c.Call(t.Context(), api.MethodWhere, api.WhereParams{Text: "quince jelly"}, &miss)
	if err != nil || string(miss.Answers) != "[]" {
		t.Errorf("a text that was never shown has the answers %s, %v", miss.Answers, err)
	}

	c.do(api.MethodContinue, nil)
	c.await(func(s *api.State) bool { return s.Status == api.Ended })
	c.wantGreeting()
	runs, err := recordstore.List("testdata")
	if err != nil || runs[0].Path != paused.Program.Record || runs[0].Running || runs[0].Name != "step" {
		t.Errorf("the runs are %+v, %v", runs, err)
	}

	if _, err := recordstore.Forget("testdata"); err != nil {
		t.Fatal(err)
	}
	c.wantError(api.MethodWhere, api.WhereParams{Text: greeting}, api.CodeState, "has been removed")
}

func TestWhereAnswersWhileTheProgramRuns(t *testing.T) {
	c := dial(t, listen(t, prebuilt(t, "busy", "0")))
	text := c.do(api.MethodFind, find("tick")).Stop.Match.Value
	c.do(api.MethodNext, nil) // The probe that has matched may record its value only now.
	running := c.do(api.MethodContinue, nil)
	result, err := c.Where(t.Context(), text)
	if err != nil || len(result.Answers) == 0 || result.Answers[0].File != absolute(t, "testdata/busy/main.go") {
		t.Errorf("Where = %+v, %v", result, err)
	}
	if state := c.do(api.MethodStatus, nil); state.Seq != running.Seq {
		t.Errorf("the question has changed the state to %+v", state)
	}
}

func TestRestartBeginsANewRecord(t *testing.T) {
	c := dial(t, listen(t, prebuilt(t, "step", "marmalade")))
	old := c.do(api.MethodFind, find(greeting+"!")).Program.Record
	c.wantGreeting()
	restarted := c.do(api.MethodRestart, api.StartParams{Paused: true})
	if _, err := os.Stat(old); err == nil || restarted.Program.Record == "" {
		t.Errorf("the record %s is kept, and the new one is %q", old, restarted.Program.Record)
	}
	if result, err := c.Where(t.Context(), greeting); err != nil || result.Found() {
		t.Errorf("before the new program has run, Where = %+v, %v", result, err)
	}
}

func TestNoRecordIsKeptOnRequest(t *testing.T) {
	config := prebuilt(t, "step", "marmalade")
	config.NoRecord = true
	c := dial(t, listen(t, config))
	if program := c.do(api.MethodFind, find(greeting)).Program; program.Record != "" || len(program.Warnings) > 0 {
		t.Errorf("the program is %+v", program)
	}
	c.wantError(api.MethodWhere, api.WhereParams{Text: greeting}, api.CodeState, "this run keeps none")
}

// fill gives each field of v, and of all that v holds, a value that is not zero.
func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			v.Set(reflect.ValueOf(time.Unix(1, 0)))
			return
		}
		for _, field := range v.Fields() {
			fill(field)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case reflect.String:
		v.SetString("ab")
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(1).Convert(v.Type()))
	}
}

func TestAnswersConvertsEveryField(t *testing.T) {
	var result answer.Result
	var want api.WhereResult
	fill(reflect.ValueOf(&result).Elem())
	fill(reflect.ValueOf(&want).Elem())
	want.Answers[0].Pause.Plan = "needs a search in ab, another program, to pause at ab:1 when it yields an error"
	want.Answers[0].Pause.Template = false    // it follows from the kind of the answer
	want.Answers[0].Pause.Run.Running = false // the run has an end
	want.Next = 0                             // the pause is in another run
	want.NoPtrace = false                     // it follows from the run
	want.Answers[0].Pause.Trigger = ""        // the run is of tests
	if got := daemon.Answers(&result); !reflect.DeepEqual(got, &want) {
		t.Errorf("got  %+v\nwant %+v", *got, want)
	}
	if from, to := reflect.TypeFor[answer.Answer]().NumField(), reflect.TypeFor[api.Answer]().NumField(); from != to {
		t.Errorf("an answer has %d fields, but %d in the API", from, to)
	}
}

func TestBoundsOfAnAnswerSurviveInvalidUTF8(t *testing.T) {
	result := daemon.Answers(&answer.Result{Answers: []answer.Answer{{Value: "\xff plum \xfe", Start: 2, End: 6}}})
	if a := result.Answers[0]; a.Value != "\uFFFD plum \uFFFD" || a.Value[a.Start:a.End] != "plum" {
		t.Errorf("the answer is %+v", a)
	}
}
