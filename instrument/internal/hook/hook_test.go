package hook_test

import (
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/internal/hook"
)

// Package trace tests that the hooks fit each release, and what they see.
func TestHookThatDoesNotFitGivesAWarning(t *testing.T) {
	for src, want := range map[string]string{
		"func (l *Logger) output() { l.out.Write(*buf) }":  "",
		"func (l *Logger) output() { l.sink.Write(*buf) }": "its place in the function is gone",
		"func (l Logger) output() { l.out.Write(*buf) }":   "there is no such function",
	} {
		sources := map[string][]byte{"log.go": []byte("package log\n" + src)}
		changed, warnings := hook.Apply("log", "go1.26.1", false, sources)
		if got := strings.Join(warnings, ""); (got == "") != (want == "") || !strings.HasSuffix(got, want) || len(changed)+len(warnings) != 1 {
			t.Errorf("%s: changes %q, and warns %q; want %q", src, changed, got, want)
		}
	}
}
