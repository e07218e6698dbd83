package render

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		`żur "a\b" 世界`:  `żur "a\b" 世界`,
		"\x1b[2J\r\n\t": `\x1b[2J\r\n\t`,
		"\u009b\u202e":  `\u009b\u202e`,
		"\xff\uFFFD":    `\xff` + "\uFFFD",
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestNoTextActsOnATerminal(t *testing.T) {
	hasControls := func(s string) bool {
		return !utf8.ValidString(s) || strings.ContainsFunc(s, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf) })
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		broken := text + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		if hasControls(Escape(broken)) || hasControls(Quote(broken)) {
			t.Fatalf("Escape gives %q, and Quote %q", Escape(broken), Quote(broken))
		}
		var line strings.Builder
		NewJSON(&line).Warning(text)
		var event struct{ Message string }
		err := json.Unmarshal([]byte(line.String()), &event)
		if err != nil || event.Message != text || hasControls(strings.TrimSuffix(line.String(), "\n")) {
			t.Fatalf("the event is %q: %v", &line, err)
		}
	})
}
