package shell

import "testing"

func TestWordsStayTextOnWindows(t *testing.T) {
	for word, want := range map[string]string{
		`cmd\shop.go:12`: `cmd\shop.go:12`,
		"--at=a.go:1":    "--at=a.go:1",
		"-v":             "-v",
		"-test.v":        `"-test.v"`,
		"a,b":            `"a,b"`,
		"@home":          `"@home"`,
		"":               `""`,
		"it's 3 & more":  `"it's 3 & more"`,
		"$(id) \"`":      "\"`$(id) `\"``\"",
		"^(a$|b$)$/^c$":  `"^(a$|b$)$/^c$"`,
		"$a$$":           "\"`$a`$$\"",
		"”;id":           "\"`”;id\"",
		"\x1b[2J\n":      "\"`u{1b}[2J`u{a}\"",
	} {
		if got := joinForWindows([]string{word}); got != want {
			t.Errorf("%q is written as %s, want %s", word, got, want)
		}
	}
}
