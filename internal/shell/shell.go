// Package shell writes commands for users to paste.
package shell

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/internal/lazy"
)

var plainWord = lazy.Regexp(`^[\w./:,+-][\w./:,+=@-]*$`)

// escape spells out the bytes that could not be shown, or pasted.
func escape(word string) string {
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

// Join quotes words for a POSIX shell.
func Join(words ...string) string {
	var quoted []string
	for _, word := range words {
		if !utf8.ValidString(word) || strings.ContainsFunc(word, func(r rune) bool { return !strconv.IsGraphic(r) }) {
			word = escape(word)
		} else if !plainWord().MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted = append(quoted, word)
	}
	return strings.Join(quoted, " ")
}
