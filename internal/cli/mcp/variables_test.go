package mcp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/answer"
)

func stringValue(s string) *api.Value {
	return &api.Value{Kind: api.KindString, Type: "string", Value: s}
}

func structValue(typeName string, fields ...api.Field) *api.Value {
	return &api.Value{Kind: api.KindStruct, Type: typeName, Fields: fields}
}

// pairs returns a slice of n structs, whose keys are PREFIX0, PREFIX1 and so on.
func pairs(prefix string, n int) *api.Value {
	list := &api.Value{Kind: api.KindSlice, Type: "[]main.pair"}
	for i := range n {
		key := api.Field{Name: "Key", Value: stringValue(fmt.Sprint(prefix, i))}
		list.Elements = append(list.Elements, structValue("main.pair", key, api.Field{Name: "Value", Value: stringValue("yes")}))
	}
	return list
}

func TestLongFieldHidesNoOther(t *testing.T) {
	v := structValue("main.info",
		api.Field{Name: "Deps", Value: pairs("dep", 60)},
		api.Field{Name: "Note", Value: stringValue(strings.Repeat("a", 50) + "s3cr3t" + strings.Repeat("b", 4000))},
		api.Field{Name: "Empty", Value: stringValue("")},
		api.Field{Name: "Settings", Value: pairs("setting", 3)})
	const width = 500
	shorten(v, width, func(s string) string { return strings.ReplaceAll(s, "s3cr3t", "•••") })
	text := daemon.FormatValue(v)
	for _, want := range []string{`Deps: [{Key: "dep0", Value: "yes"}, `, "a•••b", `{Key: "setting2", Value: "yes"}], ...+1 more}`} {
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %s", text, want)
		}
	}
	if len(text) > width*3/2 {
		t.Errorf("the text has %d bytes", len(text))
	}
}

func TestNearVariablesComeFirstAndGetMoreRoom(t *testing.T) {
	var variables []variable
	for i := range 100 {
		v := pairs("key", 60)
		variables = append(variables, variable{api.Variable{Name: fmt.Sprint("v", i), Value: daemon.FormatValue(v), Structure: v}, i == 99})
	}
	c := &call{result: newResult("/")}
	c.writeVariables(variables, answer.NewSecrets("", nil), maxVariables)
	text := c.buffer.String()
	lines := strings.Split(text, "\n")
	if !strings.HasPrefix(lines[1], "  v99 = ") || len(lines[1]) < 2*len(lines[2]) || len(text) > maxVariables*3/2 {
		t.Errorf("the variables are:\n%s", text)
	}
}

func TestLongVariableHidesNoOther(t *testing.T) {
	long := structValue("main.info", api.Field{Name: "A", Value: pairs("a", 200)}, api.Field{Name: "B", Value: pairs("b", 200)})
	c := &call{result: newResult("/")}
	c.writeVariables([]variable{
		{api.Variable{Name: "info", Value: daemon.FormatValue(long), Structure: long}, true},
		{Variable: api.Variable{Name: "i", Value: "1"}},
		{Variable: api.Variable{Name: "j", Value: "2"}},
	}, answer.NewSecrets("", nil), maxVariables)
	if text := c.buffer.String(); !strings.HasSuffix(text, "\n  i = 1\n  j = 2\n") {
		t.Errorf("the variables are:\n%s", text)
	}
}

func TestIsStandard(t *testing.T) {
	stack := []api.Frame{{Function: "shop/cart.(*Cart).Add", File: t.TempDir() + "/cart.go"}, {Function: "net/http.(*conn).serve", File: "net/http/server.go"}}
	for name, want := range map[string]bool{
		"*net/http.response": true, "sync.Mutex": true, "sync/atomic.Pointer[example.com/a.T]": true,
		"main.page": false, "main.box[net/url.URL]": false, "*shop/store.DB": false, "example.com/a.T": false, "struct { n int }": false,
	} {
		if got := isStandard(name, stack); got != want {
			t.Errorf("isStandard(%q) = %v", name, got)
		}
	}
}
