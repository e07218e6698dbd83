package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// This file keeps a refusal by the sandbox from being taken for the program's failure.

// refused is the kind of ending of a run that may have failed only because of a refusal. It is never the failure to explain.
const refused = "refused"

// A RefusedError reports that the given input fails only after the sandbox has refused something.
type RefusedError struct {
	Refusals []permit.Refusal
	Output   string // of the program
}

func (e *RefusedError) Error() string {
	output := strings.TrimSpace(e.Output[:min(len(e.Output), 500)])
	return "the program fails only after a refusal by the sandbox, so there is nothing to explain: " + permit.Describe(e.Refusals) + child.QuoteOutput(output)
}

func (r *run) wasRefused() bool { return r.ending != nil && r.ending.Kind == refused }

// run runs the program on an input. A failure that follows a refusal counts only if it comes in the same way when the
// refused writes seem to succeed. No such test exists for a connection or a signal, so a passing run must have met it too.
func (p *program) run(ctx context.Context, t trial) (*run, error) {
	r, err := p.runOnce(ctx, t, false)
	if err != nil || len(r.refusals) == 0 {
		return r, err
	}
	if p.signature(r) == "" {
		for _, refusal := range permit.OfKind(r.refusals, permit.Connect, permit.Signal) {
			p.harmless.Store(refusal.Flag, true)
		}
		return r, nil
	}
	r.refusals = slices.DeleteFunc(r.refusals, func(refusal permit.Refusal) bool {
		_, harmless := p.harmless.Load(refusal.Flag)
		return harmless
	})
	if len(r.refusals) == 0 {
		return r, nil
	}
	if sandbox.OnlyWrites(r.refusals) {
		if own, err := p.failsWithoutErrors(ctx, t, r); own || err != nil {
			return r, err
		}
	}
	r.ending, r.matches = &Failure{Kind: refused, Message: "it was not allowed to " + r.refusals[len(r.refusals)-1].String()}, nil
	return r, nil
}

// failsWithoutErrors reports whether a run has the same result when its refused writes seem to succeed.
func (p *program) failsWithoutErrors(ctx context.Context, t trial, r *run) (bool, error) {
	var flags []string
	for _, refusal := range r.refusals {
		flags = append(flags, refusal.Flag)
	}
	key := fmt.Sprint(p.signature(r), slices.Compact(flags))
	// The place and the message of a crash say what has caused it. An exit code or a text can have many causes.
	if _, known := p.ownCrashes.Load(key); known {
		return true, nil
	}
	again, err := p.runOnce(ctx, t, true)
	if err != nil {
		return false, err
	}
	if p.Match != nil || r.ending.ID == "" || r.ending.Kind == crash.Hang {
		return p.signature(again) == p.signature(r), nil
	}
	same := r.ending.same(again.ending) // by bucket, since a message may hold a random name
	if same {
		p.ownCrashes.Store(key, true)
	}
	return same, nil
}

// signature describes how a run has failed, more exactly than [Failure.same] does. It is empty if the run has not failed.
func (p *program) signature(r *run) string {
	var text strings.Builder
	if p.Match != nil {
		for _, m := range r.matches {
			text.WriteString(m.ID + " ")
		}
	}
	switch f := r.ending; {
	case f == nil:
	case f.Kind == crash.Hang:
		text.WriteString(f.Kind)
	case f.Kind == crash.Exit:
		fmt.Fprint(&text, f.code, sandbox.MaskNumbers(lastLine(r.output)))
	default:
		fmt.Fprint(&text, f.Kind, f.File, f.Line, sandbox.MaskNumbers(f.Message))
	}
	return text.String()
}
