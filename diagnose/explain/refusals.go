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

// A RefusedError reports that the given input fails only after the sandbox has refused something.
type RefusedError struct {
	Refusals []permit.Refusal
	Output   string // what the program has printed
}

func (e *RefusedError) Error() string {
	return "the program fails only after a refusal by the sandbox, so there is nothing to explain: " +
		permit.Describe(e.Refusals) + quoteOutputStart(e.Output)
}

// quoteOutputStart formats the start of a program's output, to end a message with.
func quoteOutputStart(output string) string {
	const maxLength = 500
	return child.QuoteOutput(strings.TrimSpace(output[:min(len(output), maxLength)]))
}

// wasRefused reports whether the run may have failed only because of a refusal.
func (r *runResult) wasRefused() bool { return r.ending != nil && r.ending.Kind == kindRefused }

// run runs the program on an input. If the run fails after a refusal, its result keeps that failure only if the
// refusal is shown not to be the cause. Otherwise the result gets an ending of kindRefused.
//
// A refused write is not the cause if the run fails in the same way when the write seems to succeed.
// Any other refusal cannot be faked like that, so some run must have survived the same refusal.
func (p *program) run(ctx context.Context, request runRequest) (*runResult, error) {
	result, err := p.runProcess(ctx, request)
	if err != nil || len(result.refusals) == 0 {
		return result, err
	}
	if p.failureSignature(result) == "" {
		for _, refusal := range permit.OfKind(result.refusals, permit.Connect, permit.Signal, permit.Start) {
			p.harmlessRefusals.Store(refusal.Flag, true)
		}
		return result, nil
	}
	result.refusals = slices.DeleteFunc(result.refusals, func(refusal permit.Refusal) bool {
		_, harmless := p.harmlessRefusals.Load(refusal.Flag)
		return harmless
	})
	if len(result.refusals) == 0 {
		return result, nil
	}
	if sandbox.OnlyWrites(result.refusals) {
		genuine, err := p.failsIfWritesSucceed(ctx, request, result)
		if genuine || err != nil {
			return result, err
		}
	}
	last := result.refusals[len(result.refusals)-1]
	result.ending = &Failure{Kind: kindRefused, Message: "it was not allowed to " + last.String()}
	result.matches = nil
	return result, nil
}

// failsIfWritesSucceed reports whether a failed run fails in the same way when its refused writes seem to succeed.
func (p *program) failsIfWritesSucceed(ctx context.Context, request runRequest, failed *runResult) (bool, error) {
	var flags []string
	for _, refusal := range failed.refusals {
		flags = append(flags, refusal.Flag)
	}
	key := fmt.Sprint(p.failureSignature(failed), slices.Compact(flags))
	if _, known := p.genuineCrashes.Load(key); known {
		return true, nil
	}
	request.pretendWrites = true
	again, err := p.runProcess(ctx, request)
	if err != nil {
		return false, err
	}
	// Only the answer for a crash is remembered, because its place and message say what has caused it.
	// An exit code, a hang or a text can have many causes.
	if p.config.Match != nil || failed.ending.ID == "" || failed.ending.isHang() {
		return p.failureSignature(again) == p.failureSignature(failed), nil
	}
	same := failed.ending.sameAs(again.ending) // this compares buckets, since a message may hold a random name
	if same {
		p.genuineCrashes.Store(key, true)
	}
	return same, nil
}

// failureSignature returns a text that is equal for runs that have failed in the same way. It is stricter than
// [Failure.sameAs], since it includes the message. It is empty for a run with the exit code 0 and no match.
func (p *program) failureSignature(result *runResult) string {
	var signature strings.Builder
	for _, match := range result.matches {
		signature.WriteString(match.ID + " ")
	}
	switch ending := result.ending; {
	case ending == nil:
	case ending.Kind == crash.Hang:
		signature.WriteString(ending.Kind)
	case ending.Kind == crash.Exit:
		fmt.Fprint(&signature, ending.exitCode, sandbox.MaskNumbers(lastLine(result.output)))
	default:
		fmt.Fprint(&signature, ending.Kind, ending.File, ending.Line, sandbox.MaskNumbers(ending.Message))
	}
	return signature.String()
}
