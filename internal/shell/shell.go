// Package shell quotes command lines, so that users can paste them into a shell, and splits them (split.go).
package shell

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/internal/lazy"
)

// plainWord matches a word that needs no quotes.
var plainWord = lazy.Regexp(`^[\w./:,+-][\w./:,+=@-]*$`)

// dollarQuote quotes a word as $'...', with an octal escape for each quote, backslash and byte that is not printable ASCII.
// It is for words that a terminal could not show, or that would not survive being pasted.
func dollarQuote(word string) string {
	var escaped strings.Builder
	for _, c := range []byte(word) {
		if c < ' ' || c > '~' || c == '\'' || c == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return "$'" + escaped.String() + "'"
}

// Join returns a command line that a POSIX shell splits into exactly the given words.
func Join(words ...string) string {
	var quoted []string
	for _, word := range words {
		if !utf8.ValidString(word) || strings.ContainsFunc(word, func(r rune) bool { return !strconv.IsGraphic(r) }) {
			word = dollarQuote(word)
		} else if !plainWord().MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted = append(quoted, word)
	}
	return strings.Join(quoted, " ")
}
