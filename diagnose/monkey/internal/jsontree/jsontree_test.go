package jsontree

import (
	"fmt"
	"slices"
	"testing"
)

func TestLeavesHavePathsAndNames(t *testing.T) {
	var got []string
	for leaf := range Leaves(`{"tags": ["a"], "id": 99999999999999999999, "owner": {"name": null}, "empty": {}}`) {
		got = append(got, fmt.Sprintf("%s %s %v", leaf.Path, leaf.Name(), leaf.Value))
	}
	want := []string{"id id 99999999999999999999", "owner.name name <nil>", "tags.0 tags a"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReplaceChangesOnlyTheValueAtItsPath(t *testing.T) {
	for _, test := range []struct {
		path Path
		want string
	}{
		{nil, `true`},
		{Path{"a"}, `{"a":true,"b":3}`},
		{Path{"a", 1}, `{"a":[1,true],"b":3}`},
	} {
		tree := Replace(Decode(`{"a": [1, 2], "b": 3}`), test.path, true)
		if got := Encode(tree); got != test.want {
			t.Errorf("at %q: got %s, want %s", test.path, got, test.want)
		}
	}
}

func TestInvalidJSONDecodesToNil(t *testing.T) {
	if tree := Decode(`{"a": `); tree != nil {
		t.Errorf("got %v, want nil", tree)
	}
}
