//go:build linux || darwin

package daemon_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/testprog"
	"github.com/rtsearch/rtsearch/internal/source"
)

// lineAt returns the source of a line.
func lineAt(file string, line int) string { return source.ReadLines(file)[line-1] }

// lineWith returns the first line of a file in testdata that holds a text.
func lineWith(t *testing.T, file, text string) api.Line {
	t.Helper()
	path := absolute(t, filepath.Join("testdata", file))
	src, err := os.ReadFile(path)
	before, _, found := strings.Cut(string(src), text)
	if !found {
		t.Fatalf("%s does not hold %q: %v", file, text, err)
	}
	return api.Line{File: path, Line: strings.Count(before, "\n") + 1}
}

// depotPauses lists texts that the depot shows, each with the kind of its first answer, a part
// of the line at which that answer's pause stops, and a part of the value there.
var depotPauses = []struct {
	text        string
	kind        api.Kind
	line, value string
}{
	{"NOTE ramp two is lowered", api.KindMade, `"ramp two`, "ramp two"},
	{"gates are closed", api.KindMade, "Println(closedNotice)", "gates"},
	{"-night  accept lorries after dark", api.KindMade, "Print(usage)", "lorries"},
	{"Nothing is lost", api.KindMade, "Println(motto)", "Nothing"},
	{"PALLETS HELD", api.KindMade, "columns", ""},
	{"Lift the containers", api.KindMade, "Tag.Get", "Lift"},
	{`"quantity":31`, api.KindMade, "Encode(delivery", ""},
	{"axle load 7 tonnes", api.KindMade, "println(", ""},
	{"forklift 2 reports for duty", api.KindMade, "forklift", ""},
	{"Olafson", api.KindInput, "QueryRow", ""},
	{"foreman", api.KindInput, "DEPOT_USER", ""},
	{"unusual cargo", api.KindInput, "os.Args[1]", "unusual cargo"},
	{"80123", api.KindCall, "UPDATE", ""},
	{"Oops: no shelf has room", api.KindError, "// no gap", "no shelf has room"},
	{"70 kilos are over the limit of 50", api.KindError, "{kilos, 50}", "kilos: 70"},
	{"open /no/such/label: no such file or directory", api.KindError, "os.ReadFile", "/no/such/label"},
	{"unexpected EOF", api.KindError, `NewReader("a")`, "unexpected EOF"},
	{`strconv.Atoi: parsing "a dozen": invalid syntax`, api.KindError, "strconv.Atoi", "a dozen"},
	{"index out of range [2] with length 0", api.KindPanic, "func topCrate", "x: 2"},
	{"14 bays are free today", api.KindTemplate, "bays are", "bays are"},
	{"for 12 pallets, with thanks", api.KindTemplate, "pallets, with thanks", "pallets"},
	{"Search the aisles", api.KindTemplate, "placeholder", "aisles"},
	{"your 3 crates are on their way.", api.KindTemplate, "crates", "crates"},
	{"Smith & Sons", api.KindMade, "Smith & Sons", "Smith"},
	{"We have shipped 444 boxes", api.KindData, "", "shipped"},
	{"harpoon", api.KindData, "", "harpoon"},
	{"B52/x7", api.KindData, "", "B52/x7"},
	{"illegal base64 data at input byte 0", api.KindError, "DecodeString", "base64.CorruptInputError(0)"},
	{"Serving the coast", api.KindData, "Print(banner)", "Serving"},
	{"No smoking near the fuel", api.KindData, "No smoking", "No smoking"},
	{"404 page not found", api.KindWritten, "404 page not found", ""},
}

func TestEachKindOfAnswerHasAPauseThatHits(t *testing.T) {
	const depot = "../internal/answer/testdata/depot"
	config := fromSource("depot", "unusual cargo")
	config.Exec, config.Dir, config.Linger = testprog.Build(t, depot, ".").Path, absolute(t, depot), true
	config.Env = append(os.Environ(), "DEPOT_TOWN=Narvik", "DEPOT_USER=foreman", "DEPOT_TOKEN=s3cr3t-0f-the-depot")
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	config.Streams.Stdout, config.Streams.Stderr = output, output
	c := dial(t, listen(t, config))
	c.do(api.MethodStart, nil)
	c.await(func(s *api.State) bool { return s.Status == api.Ended })

	results := make([]*api.WhereResult, len(depotPauses))
	for i, want := range depotPauses {
		results[i], err = c.Where(t.Context(), want.text)
		if err != nil || !results[i].Found() {
			t.Fatalf("Where(%q) = %+v, %v", want.text, results[i], err)
		}
	}
	tried := make(map[api.Pause]bool)
	for i, want := range depotPauses {
		if kind := results[i].Answers[0].Kind; kind != want.kind {
			t.Errorf("%q has the kind %s, want %s", want.text, kind, want.kind)
		}
		for n, a := range results[i].Answers {
			if a.Pause == nil || a.Pause.Trigger != "" {
				t.Errorf("answer %d for %q has the pause %+v, want one after a restart", n+1, want.text, a.Pause)
				continue
			}
			if n > 0 && tried[*a.Pause] {
				continue
			}
			tried[*a.Pause] = true
			stop := c.do(api.MethodBack, api.BackParams{Pause: a.Pause}).Stop
			if stop == nil || stop.Match == nil {
				t.Errorf("answer %d for %q has the pause %+v, which does not hit", n+1, want.text, a.Pause)
				continue
			}
			line := lineAt(stop.Match.File, stop.Match.Line)
			if from := stop.Match.Source; from != nil && from.File == a.Pause.File {
				line = lineAt(from.File, from.Line)
			}
			if n == 0 && (!strings.Contains(line, want.line) || !strings.Contains(stop.Match.Value, want.value)) {
				t.Errorf("%q pauses at %q with the value %q, want %q and %q", want.text, line, stop.Match.Value, want.line, want.value)
			}
		}
	}
}

func TestStopOnAnErrorSaysWhereItWasBorn(t *testing.T) {
	const depot = "../internal/answer/testdata/depot"
	config := fromSource("depot", "unusual cargo")
	config.Exec, config.Dir = testprog.Build(t, depot, ".").Path, absolute(t, depot)
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer null.Close()
	config.Streams.Stdout, config.Streams.Stderr = null, null
	c := dial(t, listen(t, config))
	// These are in the order in which the depot shows them. Each has a part of its birth's line, or nothing if it is no error.
	for _, want := range []struct{ text, birth string }{
		{"ramp two is lowered", ""},
		{"Oops: no shelf has room", "// no gap"},
		{"kilos are over the limit", "{kilos, 50}"}, // this stops in the Error method
		{"label: no such file or directory", "os.ReadFile"},
		{"Oops: unexpected EOF", `NewReader("a")`},
		{"X1 is smudged", "func failf"}, // this stops while the error is being made
		{`parsing "a dozen": invalid syntax`, "strconv.Atoi"},
		{"index out of range [2]", "func topCrate"},
		{"door 5 was left open", ""},
	} {
		birth := c.do(api.MethodFind, find(want.text)).Stop.Birth
		if (birth == nil) != (want.birth == "") || birth != nil && !strings.Contains(birth.Excerpt, want.birth) {
			t.Errorf("%q has the birth %+v, want one at %q", want.text, birth, want.birth)
		}
	}
}

// A kiosk is a client of a daemon that runs testdata/kiosk.
type kiosk struct {
	testClient
	socket string
}

// openKiosk starts the program, and leaves it paused when it has begun to listen.
func openKiosk(t *testing.T) kiosk {
	socket := filepath.Join(os.TempDir(), "kiosk")
	k := kiosk{dial(t, listen(t, prebuilt(t, "kiosk", socket))), socket}
	k.do(api.MethodFind, find("open for orders"))
	return k
}

// order sends a request, which waits in the socket until the program runs.
func (k kiosk) order(amount string) {
	k.t.Helper()
	conn, err := net.Dial("unix", k.socket)
	if err != nil {
		k.t.Fatal(err)
	}
	k.t.Cleanup(func() { conn.Close() })
	fmt.Fprintln(conn, amount)
}

// wantStop checks that a state is paused at a match on the line with a comment.
func (k kiosk) wantStop(state *api.State, comment string) *api.Stop {
	k.t.Helper()
	if state.Stop == nil || state.Stop.Match == nil || !strings.HasSuffix(lineAt(state.Stop.Match.File, state.Stop.Match.Line), "// "+comment) {
		k.t.Fatalf("the stop is %+v, want one at the comment %q", state.Stop, comment)
	}
	return state.Stop
}

func (k kiosk) wantValue(expr, want string) {
	k.t.Helper()
	var v api.Variable
	if err := k.Call(k.t.Context(), api.MethodEval, api.EvalParams{Expr: expr}, &v); err != nil || v.Value != want {
		k.t.Errorf("%s = %s, %v; want %s", expr, v.Value, err, want)
	}
}

func TestBackKeepsAServerRunningUnlessTheLineIsOfItsStart(t *testing.T) {
	k := openKiosk(t)
	k.order("many")
	shown := k.do(api.MethodFind, find("invalid syntax"))
	if birth := k.wantStop(shown, "shown").Birth; birth == nil || birth.Pause.Trigger != api.ByRequest {
		t.Fatalf("the birth is %+v, want one that a request repeats", birth)
	}
	k.order("many")
	born := k.do(api.MethodBack, nil)
	if m := k.wantStop(born, "parsed").Match; m.Type != "error" || !strings.Contains(m.Value, `parsing \"many\": invalid syntax`) {
		t.Errorf("the match is %+v, want the error", m)
	}
	k.wantValue("amount", `"many"`)
	k.wantValue("served", "2")
	k.wantError(api.MethodBack, nil, api.CodeState, "no text to go back from")

	k.order("1")
	k.wantStop(k.do(api.MethodFind, find("Thanks from")), "passed on")
	k.wantError(api.MethodBack, api.BackParams{Answer: 99}, api.CodeInvalidParams, "there is no answer 99")
	restarted := k.do(api.MethodBack, nil)
	k.wantStop(restarted, "at start-up")
	if restarted.Program.PID == shown.Program.PID {
		t.Error("the program was not restarted")
	}
	k.wantError(api.MethodBack, nil, api.CodeState, "already")
}

func TestBackGoesFromASentinelToItsReturn(t *testing.T) {
	k := openKiosk(t)
	k.do(api.MethodRestart, api.StartParams{Paused: true})
	declared := k.do(api.MethodFind, find("has sold out"))
	if birth := k.wantStop(declared, "declared").Birth; birth == nil || birth.Kind != api.KindSentinel {
		t.Fatalf("the birth is %+v, want a sentinel", birth)
	}
	var behind api.WhereResult
	if err := k.Call(t.Context(), api.MethodBehind, nil, &behind); err != nil || behind.Next == 0 {
		t.Fatalf("behind = %+v, %v", behind, err)
	}
	k.do(api.MethodFind, find("open for orders"))
	k.order("12")
	prepared := k.do(api.MethodBack, api.BackParams{Pause: behind.Answers[behind.Next-1].Pause, Prepare: true})
	if prepared.Status != api.Paused || !prepared.Query.Failing {
		t.Errorf("the prepared state is %+v, want a paused program with the new query", prepared)
	}
	k.wantStop(k.do(api.MethodNext, nil), "returned")
	k.wantValue("n", "12")

	// A literal that has the words of an earlier error is no error.
	k.do(api.MethodFind, find("sorry: the kiosk"))
	k.order("1")
	if stop := k.do(api.MethodFind, find("when the kiosk has sold out")).Stop; stop.Birth != nil {
		t.Errorf("%q has the birth %+v", stop.Match.Value, stop.Birth)
	}
}

func TestLiteralDoesNotComeFromAnErrorThatHasItsWords(t *testing.T) {
	k := openKiosk(t)
	k.order("many")
	k.wantStop(k.do(api.MethodFind, find("invalid syntax")), "shown")
	k.order("1")
	params := find("syntax")
	params.At = lineWith(t, "kiosk/main.go", "// a word of an error")
	k.wantStop(k.do(api.MethodFind, params), "a word of an error")
	k.wantError(api.MethodBack, api.BackParams{Async: true}, api.CodeState, "already")
}
