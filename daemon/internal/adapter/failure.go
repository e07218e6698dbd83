// This file finds what a program that has failed said of it, for an editor that does not see the program's output.

package adapter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/recordfile"
	"github.com/rtsearch/rtsearch/internal/render"
)

// The limits on how many of a stream's last lines are looked at, and on the bytes of the line that is reported.
const (
	maxLastLines   = 200
	maxFailureSize = 400
)

// complaint matches words that are likely to be in the line which says why a program gives up.
var complaint = lazy.Regexp(`(?i)\b(error|fatal|panic|failed|cannot|can't|could not|unable|invalid|unknown|denied|refused|` +
	`missing|required|no such|not (found|defined|set)|already in use)\b|^--- FAIL`)

// exitedBody returns the body of the event "exited" for the last state of a program.
func exitedBody(state api.State) any {
	var body struct {
		dap.ExitedEventBody
		Failure string `json:"failure,omitempty"`
	}
	body.ExitCode = state.Exit.Code
	if state.Exit.Code > 0 && !state.Exit.Stopped && state.Program != nil && state.Program.Record != "" {
		if r, err := recordfile.Read(state.Program.Record); err == nil { // The exit code is of use without the line.
			body.Failure = failureLine(lastLines(r, record.Stderr), lastLines(r, record.Stdout))
		}
	}
	return body
}

// lastLines returns the last lines that are not blank in a stream, the latest first.
func lastLines(r *recordfile.Record, stream string) []string {
	var text strings.Builder
	for _, e := range r.Entries {
		if e.Kind == record.Written && e.Name == stream {
			text.WriteString(e.Text)
		}
	}
	var lines []string
	for _, line := range slices.Backward(strings.Split(text.String(), "\n")) {
		line = strings.TrimRight(ansi.Strip(line), " \t\r")
		if line != "" {
			lines = append(lines, line)
		}
		if len(lines) == maxLastLines {
			break
		}
	}
	return lines
}

// failureLine chooses among the results of lastLines. The very last line is only the second choice,
// because a usage message or a traceback often follows the complaint. The lines of those are mostly indented.
func failureLine(stderr, stdout []string) string {
	lines := slices.Concat(stderr, stdout)
	line := cmp.Or(lines...)
	isComplaint := func(line string) bool { return strings.TrimSpace(line) == line && complaint().MatchString(line) }
	if i := slices.IndexFunc(lines, isComplaint); i >= 0 {
		line = lines[i]
	}
	if len(line) > maxFailureSize {
		line = render.Clip(line, 0, maxFailureSize) + "…"
	}
	return render.Code(strings.TrimSpace(line))
}
