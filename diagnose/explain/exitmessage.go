package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// This file tells apart the failures that have the same exit code. Most programs exit with 1 for every error,
// and often from one line of main, so only the message shows which error it was. The message is taken to be the
// last line of the output.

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

// containsAll reports whether a line contains each of the words.
func containsAll(line string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(line, word) })
}

// learnExitMessage finds the words that another run has to print to have the same failure as the first run.
// It leaves out the words that may echo the input, and the words that change from run to run.
// It does nothing unless the failure is an exit.
func (o *oracle) learnExitMessage(first *runResult) {
	if o.failure.Kind != crash.Exit {
		return
	}
	input := o.config.Input.Text
	lowerInput := strings.ToLower(input)
	message := lastLine(first.output)
	words := slices.DeleteFunc(messageWords(message), func(word string) bool {
		return strings.Contains(lowerInput, strings.ToLower(word))
	})
	// These runs use all the run slots, because each has other temporary folders, which the message may name.
	for _, again := range o.runAll(slices.Repeat([]string{input}, max(o.parallel, 2))) {
		if again != nil && o.failure.sameAs(again.ending) {
			words = slices.DeleteFunc(words, func(word string) bool { return !strings.Contains(again.ending.lastLine, word) })
		}
	}
	o.failure.identifyingWords = words
	if len(words) > 0 {
		o.failure.Message += fmt.Sprintf(", after %.200q", message)
	}
}
