// This file serves the console's command "where TEXT".

package adapter

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/where"
	"github.com/rtsearch/rtsearch/internal/render"
)

// The console shows this much of a result. The request "rtsearch/where" gives all of it.
const (
	maxAnswers = 5
	maxPieces  = 12
	maxFrames  = 8
)

// A whereAsked is the result of the console's last "where".
type whereAsked struct {
	result *api.WhereResult
	match  *where.Match // the latest match at that time; "<" goes by the result until there is another
}

// whereFromConsole writes the answers for a text to the console. The response has only the best one, because some
// editors show a single line of it. The text may be in quotes, as in a shell.
func (a *adapter) whereFromConsole(text string) (any, error) {
	if unquoted, err := strconv.Unquote(text); err == nil {
		text = unquoted
	}
	params, _ := json.Marshal(api.WhereParams{Text: text})
	answer := a.caller.Call(api.MethodWhere, params)
	latest := a.engine.LatestMatch()
	return deferredBody(func() (any, error) {
		found, err := answer(a.ctx)
		if err != nil {
			return nil, err
		}
		result := found.(*api.WhereResult)
		a.lastWhere.Store(&whereAsked{result: result, match: latest})
		a.serving.Lock() // This keeps the lines together, and ahead of the response.
		defer a.serving.Unlock()
		a.sendAnswers(result)
		return dap.EvaluateResponseBody{Result: summarize(result)}, nil
	}), nil
}

// summarize returns a line with the place of the best answer.
func summarize(result *api.WhereResult) string {
	if len(result.Answers) == 0 {
		return "the record has nothing like this text"
	}
	best := &result.Answers[0]
	return placeLine(best.File, best.Line, explain(best))
}

// sendAnswers writes what supports the best answer, and the other answers.
func (a *adapter) sendAnswers(result *api.WhereResult) {
	a.sendLine("") // nvim-dap adds the first output to the line that the user has typed.
	if !result.Found() {
		a.sendMiss(result)
	}
	if len(result.Answers) == 0 {
		return
	}
	best := &result.Answers[0]
	a.sendLinked(best.File, best.Line, cmp.Or(render.Shorten(render.Code(strings.TrimSpace(best.Excerpt))), explain(best)))
	a.sendPieces(best.Pieces)
	for _, hop := range best.Hops {
		a.sendLinked(hop.From.File, hop.From.Line, render.Escape(hop.From.Service+" -> "+hop.To.Service+", "+hop.Via))
	}
	if len(best.Stack) > 0 {
		a.sendLine("Stack:")
		for _, frame := range best.Stack[:min(len(best.Stack), maxFrames)] {
			a.sendLinked(frame.File, frame.Line, render.Escape(frameName(frame.Function)))
		}
	}
	if out := result.Output; out != nil && len(out.Stack) > 0 {
		a.sendLine("Written to " + render.Escape(out.To) + " at:")
		a.sendLinked(out.Stack[0].File, out.Stack[0].Line, render.Escape(frameName(out.Stack[0].Function)))
	}
	for i, other := range result.Answers[1:min(len(result.Answers), maxAnswers)] {
		if i == 0 {
			a.sendLine("Other candidates:")
		}
		a.sendLinked(other.File, other.Line, fmt.Sprintf("(< %d) %s", i+2, render.Escape(other.Reason)))
	}
	if best.Pause != nil && best.Pause.Run == nil {
		a.sendLine("Entering < here " + render.Escape(best.Pause.Plan) + ".")
	}
}

// sendMiss writes the nearest text, and why the record may lack the one that was asked for.
func (a *adapter) sendMiss(result *api.WhereResult) {
	var asked, nearest string
	for _, edit := range result.Difference {
		asked += edit.Asked
		nearest += edit.Shown
	}
	if asked != nearest {
		a.sendLine("The record does not have this text. The nearest is " + render.Quote(nearest) + ".")
	} else if len(result.Answers) > 0 {
		a.sendLine("This text was not seen to be shown, but a line holds it.")
	}
	for _, gap := range result.Gaps {
		a.sendLine("The record may be incomplete: " + render.Escape(gap))
	}
}

// sendPieces writes the pieces that have a known source, unless the whole text has only one.
func (a *adapter) sendPieces(pieces []api.Piece) {
	known := slices.DeleteFunc(slices.Clone(pieces), func(p api.Piece) bool { return p.File == "" && p.Source == "" })
	if len(known) < 2 {
		return
	}
	a.sendLine("Pieces:")
	for _, piece := range known[:min(len(known), maxPieces)] {
		text := render.Quote(piece.Text)
		if piece.Source != "" {
			text += ", from " + render.Escape(piece.Source)
		}
		if piece.Service != "" {
			text += ", in " + render.Escape(piece.Service)
		}
		a.sendLinked(piece.File, piece.Line, text)
	}
}

// explain returns the reason for an answer, after any words that warn of it.
func explain(answer *api.Answer) string {
	text := render.Escape(answer.Reason)
	if answer.Edited {
		text += "; the file has changed since the run"
	}
	switch {
	case answer.Near:
		return "(near) " + text
	case answer.Uncertain:
		return "(uncertain) " + text
	}
	return text
}

// sendLinked writes a line about a place. Some editors link the event's source, and others find FILE:LINE in its text.
func (a *adapter) sendLinked(file string, line int, text string) {
	body := dap.OutputEventBody{Category: "console", Output: placeLine(file, line, text) + "\n"}
	if filepath.IsAbs(file) {
		body.Source = a.client.source(file)
		body.Line = a.client.line(line)
	}
	a.sender.sendEvent("output", body)
}

// placeLine puts a place before a text, as a compiler does. The text must be escaped already.
func placeLine(file string, line int, text string) string {
	if file == "" {
		return text
	}
	return fmt.Sprintf("%s:%d: %s", render.Escape(file), line, text)
}
