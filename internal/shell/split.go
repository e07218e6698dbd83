package shell

import (
	"errors"
	"fmt"
	"strings"
)

// Split divides a command line into words, as a shell would. Quotes group words, and a backslash protects
// a quote, a space or another backslash. Any other backslash stays, as in a path of Windows. Nothing is expanded,
// so it is an error if the line has an operator such as | or a variable outside single quotes.
func Split(line string) (words []string, _ error) {
	var word strings.Builder
	var inWord bool
	var quote byte // the quote that is open, or zero
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote == '\'':
			word.WriteByte(c)
		case c == '\\' && i+1 < len(line) && strings.IndexByte(`\"' $`, line[i+1]) >= 0:
			i++
			word.WriteByte(line[i])
			inWord = true
		case c == '$' || c == '`' || quote == 0 && strings.IndexByte("|&;<>", c) >= 0:
			return nil, fmt.Errorf("no shell runs the command, so %c has no meaning; quote it, or use a script", c)
		case quote != 0:
			word.WriteByte(c)
		case c == '\'' || c == '"':
			quote, inWord = c, true
		case c != ' ' && c != '\t' && c != '\n':
			word.WriteByte(c)
			inWord = true
		case inWord:
			words, inWord = append(words, word.String()), false
			word.Reset()
		}
	}
	if quote != 0 {
		return nil, errors.New("a quote is not closed")
	}
	if inWord {
		words = append(words, word.String())
	}
	return words, nil
}
