package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// This file tells apart the failures that have one exit code. Most programs exit with 1 for every error, and often
// from one line of main, so only the message shows which error it was. The message is the last line of the output.

var (
	quotedText = lazy.Regexp("\"[^\"]*\"|\\B'[^']*'|`[^`]*`")
	wordOrID   = lazy.Regexp(`[\pL\pN_]+`)
)

// messageWords returns the words of a message, without what is quoted, and without numbers and ids.
func messageWords(message string) []string {
	words := wordOrID().FindAllString(quotedText().ReplaceAllString(message, " "), -1)
	return slices.DeleteFunc(words, func(word string) bool { return strings.ContainsAny(word, "0123456789") })
}

// lastLine returns the last line of some output that is not blank.
func lastLine(output string) string {
	output = strings.TrimSpace(output)
	return output[strings.LastIndexByte(output, '\n')+1:]
}

// learnExitMessage finds the words that another run has to print to have the same failure as the first run.
// It leaves out the words that may echo the input, and the words that change from run to run.
func (l *lab) learnExitMessage(first *run) {
	if l.Match != nil || l.failure.Kind != crash.Exit {
		return
	}
	message := lastLine(first.output)
	input := strings.ToLower(l.Input.Text)
	words := slices.DeleteFunc(messageWords(message), func(word string) bool { return strings.Contains(input, strings.ToLower(word)) })
	// The runs are side by side, because each has other temporary folders, which the message may name.
	for _, again := range l.runAll(slices.Repeat([]string{l.Input.Text}, max(l.width, 2)), false) {
		if again != nil && l.failure.same(again.ending) {
			words = slices.DeleteFunc(words, func(word string) bool { return !strings.Contains(again.ending.lastLine, word) })
		}
	}
	l.failure.words = words
	if len(words) > 0 {
		l.failure.Message += fmt.Sprintf(", after %.200q", message)
	}
}

// saysTheSame reports whether another exit has printed the words that identify f.
func (f *Failure) saysTheSame(other *Failure) bool {
	return !slices.ContainsFunc(f.words, func(word string) bool { return !strings.Contains(other.lastLine, word) })
}
