package api_test

import (
	"fmt"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/instrument/match"
)

func TestPublicPackagesImportNoAgentRewriterOrDebugger(t *testing.T) {
	const module = "github.com/rtsearch/rtsearch/"
	allowed := []string{
		module + "daemon/api", module + "daemon/client", module + "daemon/internal/registry",
		"github.com/gofrs/flock", "github.com/gorilla/websocket", "golang.org/x/sys/unix", "golang.org/x/sys/windows",
	}
	const nonStandard = "{{if not .Standard}}{{.ImportPath}}{{end}}"
	out, err := exec.Command("go", "list", "-deps", "-f", nonStandard, ".", "../client").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(out)) {
		// The small packages in internal are fine, as long as what they import in turn is allowed.
		if !slices.Contains(allowed, path) && !strings.HasPrefix(path, module+"internal/") {
			t.Errorf("a client would have to link %s", path)
		}
	}
}

// A match from the debugger and a match from a trace must have the same JSON. The compiler checks
// the fields where the types are converted, but it ignores their tags.
func TestMatchesHaveTheSameJSONAsInATrace(t *testing.T) {
	for public, internal := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[api.Match](): reflect.TypeFor[match.Match](),
		reflect.TypeFor[api.Frame](): reflect.TypeFor[match.Frame](),
	} {
		for field := range public.Fields() {
			if other, _ := internal.FieldByName(field.Name); other.Tag != field.Tag {
				t.Errorf("%v.%s has the tag %s, but %v has %s", public, field.Name, field.Tag, internal, other.Tag)
			}
		}
	}
	if api.MaxFrames != match.MaxFrames {
		t.Errorf("a stack has %d frames in the API, and %d in a trace", api.MaxFrames, match.MaxFrames)
	}
}

func TestCompileAgreesWithTheDaemon(t *testing.T) {
	texts := []string{"", "cat", "größe", "a.c", `(\d+) items`, "a(b", "a{5000}", `a\Q.*`, "\xff", strings.Repeat("x", 4097)}
	values := []string{"", "écat cats (Cat)", "die GRÖßE", "abc a.c", "cart: 125 items", "a(b a.*", "a\xffb", "a <b>c</b>at"}
	queries := []api.Query{
		{Text: strings.Repeat("x", 4096)},
		{At: api.Line{File: "a.go", Line: 1}},
		{Text: "a", At: api.Line{Line: 1}},
	}
	for _, text := range texts {
		for options := range 16 {
			q := api.Query{IgnoreCase: options&1 != 0, WholeWord: options&2 != 0, Regexp: options&4 != 0, Fixed: options&8 != 0}
			q.SetText(text)
			queries = append(queries, q)
		}
	}
	for _, q := range queries {
		got, err := q.Compile()
		asAsked, _ := session.CompileQuery(q)
		q.Fixed = true
		want, wantErr := session.CompileQuery(q)
		if !reflect.DeepEqual(err, wantErr) {
			t.Errorf("%+v: the error is %v, but the daemon's is %v", q, err, wantErr)
		}
		if err != nil || wantErr != nil {
			continue
		}
		for _, value := range values {
			if got.Match(value) != want.Match(value) || fmt.Sprint(got.Locate(value)) != fmt.Sprint(want.Locate(value)) {
				t.Errorf("%+v disagrees with the daemon on %q", q, value)
			}
			if got.Match(value) && !asAsked.Match(value) {
				t.Errorf("%+v matches %q, but not in a daemon without Fixed", q, value)
			}
		}
	}
}

func TestEqualComparesEveryField(t *testing.T) {
	plain := api.Query{Text: "a"}
	for _, other := range []api.Query{
		{Text: "b"},
		{Text: "a", Bytes: []byte{0xff}},
		{Text: "a", IgnoreCase: true},
		{Text: "a", WholeWord: true},
		{Text: "a", Regexp: true},
		{Text: "a", Fixed: true},
		{Text: "a", NoShortcuts: true},
		{Text: "a", At: api.Line{File: "a.go", Line: 1}},
	} {
		if plain.Equal(other) || !other.Equal(other) {
			t.Errorf("Equal is wrong about %+v", other)
		}
	}
	if !plain.Equal(api.Query{Bytes: []byte("a")}) {
		t.Error("a text differs from the same bytes")
	}
}
