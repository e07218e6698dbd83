package trace

import (
	"strings"
	"testing"
)

// stepWith returns a step whose value is the given text. Square brackets in the text enclose the match.
func stepWith(text string) *Step {
	s := new(Step)
	s.Value = strings.NewReplacer("[", "", "]", "").Replace(text)
	s.Start = strings.Index(text, "[")
	s.End = strings.Index(text, "]") - 1
	s.Length = len(s.Value)
	return s
}

func TestChangeComparesEachValueWithEarlierValues(t *testing.T) {
	route := []struct{ value, wantChange string }{
		{"[plum]", ""},
		{"[plum]", Unchanged},
		{"a [plum]!", `gained "a " before it, gained "!" after it`},
		{"ä [PLUM]!", `"plum" became "PLUM", "ä" for "a" before it`},
		{"[PLUM]!" + strings.Repeat(".", 40), `lost "ä " before it, gained 40 bytes after it`},
		{"a [plum]!", "as at step 3"},
	}
	var steps []*Step
	for _, step := range route {
		steps = append(steps, stepWith(step.value))
	}
	describeChanges(steps)
	for i, step := range route {
		if steps[i].Change != step.wantChange {
			t.Errorf("step %d has the change %q, want %q", i+1, steps[i].Change, step.wantChange)
		}
	}
}
