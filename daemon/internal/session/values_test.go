package session_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// inMain is the scope of main.main in the program "variables".
var inMain = api.Scope{Frame: new(1)}

// launchVariables returns the program "variables", stopped where all of its variables are set.
func launchVariables(t *testing.T) *session.Session {
	t.Helper()
	s := launch(t, testProgram(t, "variables"), "plum")
	nextStop(t, s, api.Every)
	return s
}

func mustEval(t *testing.T, s *session.Session, scope api.Scope, expr string) api.Variable {
	t.Helper()
	v, err := s.Eval(scope, expr)
	if err != nil {
		t.Fatalf("%s: %v", expr, err)
	}
	return v
}

// wantedText captures the name of a variable that a line declares, and the text in the line's comment.
var wantedText = regexp.MustCompile(`(?m)^\t(?:var |_, )?(\w+) .*// want (.*)$`)

func TestTextOfLocals(t *testing.T) {
	locals, err := launchVariables(t).Locals(inMain)
	if err != nil {
		t.Fatal(err)
	}
	got := make(map[string]string)
	for _, v := range locals {
		got[v.Name] = v.Value
	}
	source, err := os.ReadFile(testdataFile(t, "variables/main.go"))
	if err != nil {
		t.Fatal(err)
	}
	now, _ := strconv.Unquote(got["nowText"])
	wanted := map[string]string{
		"long": `"` + strings.Repeat("€", 40) + `"...+5880 more`,
		"now":  "time.Time(" + now + ")",
	}
	for _, groups := range wantedText.FindAllStringSubmatch(string(source), -1) {
		wanted[groups[1]] = groups[2]
	}
	if want := 2 + strings.Count(string(source), "// want "); len(wanted) != want {
		t.Fatalf("the test has found %d texts to compare, want %d", len(wanted), want)
	}
	for name, want := range wanted {
		if got[name] != want {
			t.Errorf("%s is\n\t%s, want\n\t%s", name, got[name], want)
		}
	}
}

func TestTextOfExpressions(t *testing.T) {
	s := launchVariables(t)
	for expr, want := range map[string]string{
		`nil`:               `nil`,
		`1 << 70`:           `1180591620717411303424`,
		`text[:2]`:          `[]byte("gr")`,
		`string(text)`:      `"größe"`,
		`[]byte("ab")`:      `[]byte("ab")`,
		`[]rune("ab")`:      `[]int32 len: 2, cap: 2, [97, 98]`,
		`&doc.title`:        `*strings.Builder("Tea")`,
		`&text`:             `*[]byte("größe")`,
		`decoded["z"]`:      `0.5`,
		`callback`:          `main.main.func1 {invalid: "a\xffb"}`,
		`selfSlice`:         `main.nested len: 1, cap: 1, [main.nested (cycle)]`,
		`len(long)`:         `6000`,
		`long[3:] + "!"`:    `"` + strings.Repeat("€", 1365) + `"...+1903 more`,
		`ring.next`:         `*main.node {name: "b", next: *{name: "a", next: *main.node (cycle)}}`,
		`custom.(data)`:     `*main.refusal {cause: *errors.errorString("late")}`,
		`missing.Err`:       `syscall.Errno("no such file or directory")`,
		`complex(1.5, 2.0)`: `(1.5+2i)`,
		`doc`: `main.page {
	title: strings.Builder("Tea"),
	body: *bytes.Buffer("unread"),
	raw: json.RawMessage("[1]"),
	wait: 1m30s,
}`,
	} {
		if got := mustEval(t, s, inMain, expr).Value; got != want {
			t.Errorf("%s is\n\t%s, want\n\t%s", expr, got, want)
		}
	}
	if got := mustEval(t, s, inMain, "os.Stderr").Value; !strings.Contains(got, `"/dev/stderr"`) || strings.Contains(got, "rtsearch") {
		t.Errorf("a file is %s, want its name, and none of the fields that hooks add", got)
	}
	const want = `[]main.point len: 1, cap: 1, [{label: "local"}]`
	if got := mustEval(t, s, api.Scope{}, "generic").Value; got != want {
		t.Errorf("in a generic function, the value is %s, want %s", got, want)
	}
}

// addresses matches what differs from run to run in the structure of a value.
var addresses = regexp.MustCompile(`0x[0-9a-f]+`)

func TestStructureOfValues(t *testing.T) {
	s := launchVariables(t)
	for expr, want := range map[string]string{
		`1<<53 - 1`:    `{"kind":"int","type":"int","value":9007199254740991}`,
		`-1 << 53`:     `{"kind":"int","type":"int","value":"-9007199254740992"}`,
		`1 > 2`:        `{"kind":"bool","type":"bool","value":false}`,
		`numbers[2]`:   `{"kind":"float","type":"float64","interface":"interface {}","value":"NaN"}`,
		`colors[0]`:    `{"kind":"int","type":"main.color","value":1,"constant":"red"}`,
		`doc.wait`:     `{"kind":"duration","type":"time.Duration","value":90000000000}`,
		`zoned`:        `{"kind":"time","type":"time.Time","value":"2024-02-29T23:59:01.5-01:30"}`,
		`invalid`:      `{"kind":"string","type":"string","value":"a` + "\ufffd" + `b","bytes":"Yf9i","len":3}`,
		`byNumber[-1]`: `{"kind":"string","type":"string","value":"","len":0}`,
		`buffer`:       `{"kind":"bytes","type":"*bytes.Buffer","value":"unread","address":"0x","len":6}`,
		`binary`:       `{"kind":"bytes","type":"[]uint8","bytes":"AQL/","len":3,"cap":3}`,
		`noError`:      `{"kind":"nil","type":"error"}`,
		`mixed[3]`:     `{"kind":"nil","type":"*main.point","interface":"interface {}"}`,
		`empty`:        `{"kind":"slice","type":"[]int","len":0,"cap":0,"elements":[]}`,
		`custom.cause`: `{"kind":"struct","type":"*errors.errorString","interface":"error",` +
			`"message":{"kind":"string","type":"string","value":"late","len":4},"address":"0x",` +
			`"fields":[{"name":"s","kind":"string","type":"string","value":"late","len":4}]}`,
		`selfMap`: `{"kind":"map","type":"map[string]interface {}","len":1,"entries":[{` +
			`"key":{"kind":"string","type":"string","value":"self","len":4},` +
			`"value":{"kind":"cycle","type":"map[string]interface {}","interface":"interface {}","up":1}}]}`,
	} {
		encoded, err := json.Marshal(mustEval(t, s, inMain, expr).Structure)
		if got := addresses.ReplaceAllString(string(encoded), "0x"); err != nil || got != want {
			t.Errorf("%s is\n\t%s, %v; want\n\t%s", expr, got, err, want)
		}
	}
	if many := mustEval(t, s, inMain, "many").Structure; *many.Len != 300 || len(many.Entries) != 64 || many.Omitted != 236 {
		t.Errorf("a map of %d entries gives %d, and omits %d", *many.Len, len(many.Entries), many.Omitted)
	}
	if p := mustEval(t, s, inMain, "unsafe.Pointer(ring)").Structure; p.Kind != api.KindPointer || p.Target != nil {
		t.Errorf("an unsafe.Pointer is %+v", p)
	}
	if x := mustEval(t, s, inMain, "wild").Structure.Fields[0]; x.Kind != api.KindUnreadable || x.Reason == "" {
		t.Errorf("a field behind a wild pointer is %+v", x.Value)
	}
}
