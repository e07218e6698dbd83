package screen

import (
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/internal/emulator"
)

// The two ways in which a program can read its terminal.
func readsLines() bool { return false }
func readsKeys() bool  { return true }

// scanBytes feeds a tracker one byte at a time, and returns what it lets through.
func scanBytes(t *Tracker, output string) (complete string) {
	for i := range len(output) {
		complete += string(t.Scan([]byte{output[i]}))
	}
	return complete
}

func TestModesAreUndoneAndRedone(t *testing.T) {
	// ^ stands for ESC.
	for _, test := range []struct{ output, leave, enter string }{
		{"plain ^[1mtext^[m é \xff\x9b\n", "", ""},
		{"^[?1000;1006h^[?2004h^[?2004l", "^[?1006l^[?1000l", "^[?1000h^[?1006h"},
		{"^[?25l^[?7l^[?2026h", "^[?2026l^[?7h^[?25h", "^[?25l^[?7l^[?2026h"},
		{"^[?1h^=^[4h", "^[4l^>^[?1l", "^[?1h^=^[4h"},
		{"^[>1u^[>3u^[<u^[=4;2u", "^[<u", "^[>5u"},
		{"^[=1;1u", "^[=0;1u", "^[=1;1u"},
		{"^[>4;2m^[5 q", "^[0 q^[>4m", "^[>4;2m^[5 q"},
		{"^[1;23r", "^7^[r^8", "^7^[1;23r^8"},
		{"^[1m^[38;5;200m", "^[m", "^[1;38;5;200m"},
		{"^]11;#102030\a^]10;?\a^]4;1;red^\\", "^]104;1\a^]111\a", "^]11;#102030\a^]4;1;red\a"},
		{"^]11;#102030\a^]111\a^]4;1;red\a^]104\a", "", ""},
		{"^]8;;http://a\a", "^]8;;\a", "^]8;;http://a\a"},
		{"^(0\x0e", "\x0f^(B", "^(0\x0e"},
		{"^[?1049h^[?25l^c", "", ""},
		{"^[?1049h^[?1049l", "", ""},
	} {
		expand := strings.NewReplacer("^", "\x1b").Replace
		tracker := NewTracker(80, 24, readsLines)
		got := scanBytes(tracker, expand(test.output))
		if got != expand(test.output) {
			t.Errorf("%q comes through as %q", test.output, got)
		}
		leave := tracker.Leave()
		enter := tracker.Enter()
		if leave != expand(test.leave) || enter != expand(test.enter) {
			t.Errorf("%q is undone by %q and redone by %q, want %q and %q", test.output, leave, enter, test.leave, test.enter)
		}
	}
}

// TestPauseAtEachByte compares a terminal on which a program was paused with one on which it was not.
func TestPauseAtEachByte(t *testing.T) {
	const picture = "\x1b[H\x1b[2Jtop é\x1b[3;6r\x1b[4;2H\x1b[42mgreen\x1b7\x1b[m\x1b[8;1Hbottom\x1b8 世界\x1b[6n\x1b]2;title\a!"
	for name, test := range map[string]struct{ before, output string }{
		"1049":     {"\x1b[?1049h", picture},
		"1047":     {"\x1b[?1048h\x1b[?1047h", picture},
		"main":     {"\x1b[H\x1b[2J", picture},
		"inline":   {"\x1b[?25l", "one\r\ntwo\r\nthree\x1b[2A\r\x1b[1mONE\x1b[m"},
		"scrolled": {"\x1b[?25l" + strings.Repeat("log\r\n", 20), "one\r\ntwo\x1b[A\r\x1b[1mONE\x1b[m"},
	} {
		want := emulate(test.before + test.output)
		for i := range len(test.output) {
			tracker := NewTracker(20, 8, readsKeys)
			paused := scanBytes(tracker, test.before+test.output[:i]) + tracker.Leave() + tracker.EndLine() + "match\r\n"
			e := emulate(paused)
			if e.IsAltScreen() || e.CursorHidden() || !strings.Contains("\n"+e.String()+"\n", "\nmatch\n") {
				t.Fatalf("%s: paused at byte %d, the screen is:\n%s", name, i, e)
			}
			got := emulate(paused + tracker.Enter() + scanBytes(tracker, test.output[i:]))
			samePicture := strings.HasSuffix(strings.TrimRight(got.Render(), " \n"), strings.TrimRight(want.Render(), " \n"))
			if !samePicture || got.IsAltScreen() != want.IsAltScreen() {
				t.Fatalf("%s: after a pause at byte %d, the screen is %q, want %q", name, i, got.Render(), want.Render())
			}
		}
	}
}

func TestInlinePictureKeepsItsLastRowsWhenTheTerminalShrinks(t *testing.T) {
	tracker := NewTracker(20, 8, readsKeys)
	tracker.Scan([]byte("\x1b[?25l1\r\n2\r\n3\r\n4\r\n5\x1b[A\r"))
	tracker.Resize(20, 3)
	if got, want := strings.TrimSpace(emulate(tracker.Enter()+"X").String()), "3\nX\n5"; got != want {
		t.Errorf("the picture is %q, want %q", got, want)
	}
}

func TestQueriesAreNoticed(t *testing.T) {
	// ^ stands for ESC.
	for output, want := range map[string]bool{
		"^[6n": true, "^[c": true, "^[?2026$p": true, "^[?u": true, "^[>q": true, "^]11;?\a": true, "^P+q544e^\\": true,
		"why;?": false, "^[!p": false, "^[>1u": false, "^[5 q": false, "^]2;title\a": false, "^Pq#0~^\\": false,
	} {
		tracker := NewTracker(80, 24, readsKeys)
		scanBytes(tracker, strings.ReplaceAll(output, "^", "\x1b"))
		if got := tracker.TakeQueried(); got != want || tracker.TakeQueried() {
			t.Errorf("%q is taken for a query: %v; want %v, and only once", output, got, want)
		}
	}
}

// emulate returns a small terminal that has been given some output.
func emulate(output string) emulator.Emulator {
	e := emulator.New(20, 8)
	_, _ = e.WriteString(output)
	return e
}
