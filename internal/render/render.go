// Package render holds what the reports of all commands share. A report is written to an
// [Output], which is a [Text] for people or a [JSON] for scripts. A [Progress] shows that a
// long command is alive. What each command says is in that command's own package report.
//
// All that comes from the searched program is escaped, be it a value, a line of source or a
// name, so that it cannot act on a terminal. A JSON does that for its caller. The caller of
// [Text.Printf] and [Text.Notef] has to use [Escape], [EscapeLines], [Quote] or [Code].
package render

import (
	"fmt"
	"io"
	"strings"
)

// An Output is where the results of a command go. It is either a [*Text] or a [*JSON].
type Output interface {
	// Warning reports a problem that does not end the command.
	Warning(message string)
	// Err returns the first failure to write a result. No result is written after it.
	Err() error
}

// Warn writes each of the warnings to out.
func Warn(out Output, warnings []string) {
	for _, warning := range warnings {
		out.Warning(warning)
	}
}

// A stickyWriter remembers its first error, and writes nothing after it.
type stickyWriter struct {
	w   io.Writer
	err error
}

func (s *stickyWriter) printf(format string, args ...any) {
	if s.err == nil {
		_, s.err = fmt.Fprintf(s.w, format, args...)
	}
}

// Count returns a number with its noun: "1 site", "2 sites", "2 crashes".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "sh"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
