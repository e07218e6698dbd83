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
		changed, misfits := hook.Build{GoVersion: "go1.26.1"}.Apply("log", sources)
		var warnings []string
		for _, m := range misfits {
			warnings = append(warnings, m.Warning)
		}
		if got := strings.Join(warnings, ""); (got == "") != (want == "") || !strings.HasSuffix(got, want) || len(changed)+len(warnings) != 1 {
			t.Errorf("%s: changes %q, and warns %q; want %q", src, changed, got, want)
		}
	}
}

func TestHooksFollowTheReleaseWhateverTheToolchainIsCalled(t *testing.T) {
	for name, want := range map[string]string{
		"go1.25.3":                                "Errorf",
		"go1.25.3 (Red Hat 1.25.3-1.el9)":         "Errorf",
		"go1.26.8":                                "errorf",
		"go1.26.8 (Red Hat 1.26.8-1.el9)":         "errorf",
		"go1.26.8 X:boringcrypto":                 "errorf",
		"go1.26rc1":                               "errorf",
		"devel go1.27-abcdef Mon Jan 5 10:00:00Z": "errorf",
	} {
		sources := map[string][]byte{
			"Errorf": []byte("package fmt\nfunc Errorf() { p.free() }"),
			"errorf": []byte("package fmt\nfunc errorf() { p.free() }"),
		}
		changed, _ := hook.Build{GoVersion: name}.Apply("fmt", sources)
		if len(changed) != 1 || changed[0] != want {
			t.Errorf("%s: the hook is on %q, want %s", name, changed, want)
		}
	}
}
