package where

import (
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/answer"
)

// Convert returns a result in the types of the API.
func Convert(r *answer.Result) *api.WhereResult {
	converted := &api.WhereResult{
		Answers:    convertAll(r.Answers, convertAnswer),
		Difference: convertAll(r.Difference, func(e answer.Edit) api.Edit { return api.Edit(e) }),
		Gaps:       r.Gaps,
	}
	if len(r.Answers) > 0 && r.Answers[0].Pause != nil && r.Answers[0].Pause.Run == nil {
		converted.Next = 1
	}
	if out := r.Output; out != nil {
		converted.Output = &api.Output{To: out.To, Time: out.Time, Stack: convertStack(out.Stack)}
	}
	return converted
}

func convertAnswer(a answer.Answer) api.Answer {
	// JSON would replace the bytes that are not UTF-8 too, but would leave Start and End where they were.
	before, text, after := validUTF8(a.Value[:a.Start]), validUTF8(a.Value[a.Start:a.End]), validUTF8(a.Value[a.End:])
	converted := api.Answer{
		Place:     api.Place(a.Place),
		Kind:      api.Kind(a.Kind),
		Reason:    a.Reason,
		Source:    a.Source,
		Near:      a.Near,
		Uncertain: a.Uncertain,
		Value:     before + text + after,
		Start:     len(before),
		End:       len(before) + len(text),
		Time:      a.Time,
		Goroutine: int64(a.Goroutine),
		Stack:     convertStack(a.Stack),
		Package:   a.Package,
		Test:      a.Test,
		Outside:   a.Outside,
		StartedBy: (*api.Frame)(a.StartedBy),
		Pieces:    convertAll(a.Pieces, convertPiece),
		Service:   a.Service,
		Pause:     convertPause(a.Pause),
	}
	for _, hop := range a.Hops {
		converted.Hops = append(converted.Hops, api.Hop{From: api.HopEnd(hop.From), To: api.HopEnd(hop.To), Via: hop.Via, Uncertain: hop.Uncertain})
	}
	if p := converted.Pause; p != nil {
		p.Template = converted.Kind == api.KindTemplate && p.File == a.File && p.Line == a.Line
		p.Plan = describePlan(&converted)
	}
	return converted
}

func convertPause(p *answer.Pause) *api.Pause {
	if p == nil {
		return nil
	}
	converted := &api.Pause{File: p.File, Line: p.Line, Text: p.Text, Failing: p.Failing, Trigger: api.Trigger(p.Trigger), Checksum: p.Checksum}
	if run := p.Run; run != nil {
		converted.Run = &api.Run{Name: run.Name, Dir: run.Dir, Record: run.Record, Running: run.Ended.IsZero()}
		if run.Test { // nobody can call a test again
			converted.Trigger = ""
		}
	}
	return converted
}

func convertPiece(p answer.Piece) api.Piece {
	return api.Piece{Text: validUTF8(p.Text), Place: api.Place(p.Place), Kind: api.Kind(p.Kind), Source: p.Source, Service: p.Service}
}

func convertStack(stack []match.Frame) []api.Frame {
	return convertAll(stack, func(f match.Frame) api.Frame { return api.Frame(f) })
}

// convertAll converts each element of a list. The result is never nil, so that a client gets a list and not null.
func convertAll[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}

func validUTF8(s string) string { return strings.ToValidUTF8(s, string(utf8.RuneError)) }
