package querytest

// This file draws queries that are matched as shown, and texts in which a program might hold them.

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// visible has characters that a person may copy. Some also occur within escapes, and some have two normal forms.
var visible = []string{
	"a", "b", "m", "n", "K", "0", "3", "é", "e\u0301", "Ệ", "ſ", "한", "😀", "—", "≠", "-", ";", ">", "<", "&", `"`, `\`, "[",
}

// These tokens show no character.
var (
	spaces = []string{
		" ", "   ", "\n", "\r\n", "\t", "\u00a0", "&nbsp;", "&#32;", `\n`, `\t`, `\u00a0`, " │ ", "<br/>", "</TD><td>", "\x1b[3;9H",
	}
	styles = []string{
		"\x1b[0m", "\x1b[1;38;5;30m", "\x1b(B", "\x1b]8;;http://a.b/\x1b\\", "\x1b]0;a\a", "\u200b", "&shy;", "\ufe0f",
		"<b>", "</b>", `<a title="a>b" x='<'>`, "<!-- <p> a -->",
	}
)

// fragments are tokens that are cut short or malformed, and the parts that would complete them.
var fragments = []string{
	"<b", `<a x="`, "<!--", "-->", "&am", "p;", "&#", "&copy;", "&#151;", "&none;", "&#97;", `\u0033`, `\u017f`, `\u00`, `\ud83d`, `\\t`, `\\`, `\"`, `":`, ",",
	"\xff", "\xc3", "\x00",
}

// ShownQuery draws a query that is matched as it is shown.
func ShownQuery(t *rapid.T) query.Query {
	alphabet := slices.Concat(visible, visible, []string{" ", " ", " ", "\n", "\u00a0", "&amp;", "<b>", `":`, `\n`})
	first := rapid.SampledFrom(visible).Draw(t, "a visible character")
	return query.Query{
		Text:       words(alphabet, 0, 2).Draw(t, "before") + first + words(alphabet, 0, 3).Draw(t, "after"),
		IgnoreCase: rapid.Bool().Draw(t, "ignore case"),
		WholeWord:  rapid.Bool().Draw(t, "whole word"),
		AsShown:    true,
	}
}

// shownText draws a text that is likely to show the text of a query, or nearly so.
func shownText(t *rapid.T, text string) string {
	noise := words(slices.Concat(visible, spaces, styles, fragments), 0, 2)
	cut := rapid.IntRange(0, len(text)).Draw(t, "cut")
	middle := text
	switch rapid.IntRange(0, 4).Draw(t, "variant") {
	case 0:
		middle = Decorate(t, strings.ToUpper(text))
	case 1:
		middle = Decorate(t, strings.ToValidUTF8(text[:cut], "")) + noise.Draw(t, "noise") + text[cut:]
	case 2, 3:
		middle = Decorate(t, text)
	}
	return noise.Draw(t, "before") + middle + noise.Draw(t, "after")
}

// Decorate draws a raw text that a terminal, a browser or a viewer of JSON could show as the given text.
func Decorate(t *rapid.T, text string) string {
	form := rapid.SampledFrom([]norm.Form{norm.NFC, norm.NFD}).Draw(t, "normal form")
	var raw strings.Builder
	for _, r := range form.String(text) {
		raw.WriteString(words(styles, 0, 2).Draw(t, "styles"))
		if unicode.IsSpace(r) {
			raw.WriteString(words(spaces, 1, 2).Draw(t, "spaces"))
			continue
		}
		if !shown.MayBeEscaped(strings.ToUpper(string(r))) {
			raw.WriteRune(r)
			continue
		}
		var escaped strings.Builder
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
		spellings := []string{escaped.String(), fmt.Sprintf(`\U%08X`, r), fmt.Sprintf("&#%d;", r), fmt.Sprintf("&#x%X;", r)}
		if r != '\\' {
			spellings = append(spellings, slices.Repeat([]string{html.EscapeString(string(r))}, 4)...)
		}
		if name, ok := entities[r]; ok {
			spellings = append(spellings, name)
		}
		raw.WriteString(rapid.SampledFrom(spellings).Draw(t, "spelling"))
	}
	return raw.String()
}

var entities = map[rune]string{'é': "&eacute;", '—': "&#151;", '≠': "&ne;", ';': "&semi;", '"': "&quot;", '\\': "&bsol;"}
