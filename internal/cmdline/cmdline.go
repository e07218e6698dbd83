// Package cmdline builds the rtsearch command lines that reports offer to the
// user, such as the command that pauses on a suspect or that replays a crash.
package cmdline

import (
	"fmt"
	"strings"

	"github.com/rtsearch/rtsearch/internal/shell"
	"github.com/rtsearch/rtsearch/internal/source"
)

// A Line is a command line under construction. Its words are in the order in
// which they were added. Each method that adds words returns the Line itself.
type Line struct {
	args   []string
	spaced bool // see NewSpaced
}

// New returns the line of a subcommand, such as "find".
func New(subcommand string) *Line { return new(Line).Add(subcommand) }

// NewSpaced is like [New], but the line spells a flag and its value as two words: "--tags x", not "--tags=x".
func NewSpaced(subcommand string) *Line { return (&Line{spaced: true}).Add(subcommand) }

// Add adds words as they are, such as the patterns of packages.
func (l *Line) Add(words ...string) *Line {
	l.args = append(l.args, words...)
	return l
}

// Switch adds a flag that takes no value, such as "--race" or "-i", if on is set.
func (l *Line) Switch(flag string, on bool) *Line {
	if on {
		l.Add(flag)
	}
	return l
}

// Flag adds a flag, such as "--scope", once for each of the values.
func (l *Line) Flag(flag string, values ...string) *Line {
	for _, value := range values {
		if l.spaced {
			l.Add(flag, value)
		} else {
			l.Add(flag + "=" + value)
		}
	}
	return l
}

// FlagIfSet adds a flag with its value, unless the value is empty.
func (l *Line) FlagIfSet(flag, value string) *Line {
	if value != "" {
		l.Flag(flag, value)
	}
	return l
}

// At adds the flag --at for a line of a file. The file's name is relative to dir if the file is in or near dir.
func (l *Line) At(dir, file string, line int) *Line {
	return l.Flag("--at", fmt.Sprint(source.Name(dir, file), ":", line))
}

// Text adds the text to search for. A text that would be taken for a flag gets -e before it.
func (l *Line) Text(text string) *Line {
	return l.Switch("-e", strings.HasPrefix(text, "-")).Add(text)
}

// ProgramArgs ends the line with "--" and the arguments of the program, if there are any.
func (l *Line) ProgramArgs(args ...string) *Line {
	return l.Switch("--", len(args) > 0).Add(args...)
}

// Args returns the words that follow "rtsearch", without quotes.
func (l *Line) Args() []string { return l.args }

// String returns the whole command, quoted for the user's shell.
func (l *Line) String() string { return "rtsearch " + shell.Command(l.args...) }
