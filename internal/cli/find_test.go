package cli

import (
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/cli/report"
)

func TestOnlyAFaultOfThePatternIsABadPattern(t *testing.T) {
	for text, want := range map[string]report.ErrorCode{
		"(a":                       report.BadPattern,
		"":                         report.BadQuery,
		strings.Repeat("a", 10000): report.BadQuery,
	} {
		if got := classifyInvalid(api.Query{Text: text, Regexp: true}); got != want {
			t.Errorf("the pattern %.10q has the code %s, want %s", text, got, want)
		}
	}
}
