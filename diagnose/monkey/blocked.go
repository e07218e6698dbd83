package monkey

import (
	"maps"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/permit"
)

// This file keeps a run from passing when the sandbox has stopped a handler part way.
// Such a handler answers with a clean error, and the code behind its refused call is never tried.

// A blockage is a write or a connection that the sandbox has refused during a request with no fault.
type blockage struct {
	refusal permit.Refusal
	request string // the method and the path of the first such request
	// harmless is set once any request has succeeded despite the same refusal, as when a log cannot be opened.
	harmless bool
}

// recordBlockages records what the reply in the transaction t of r says about the refusals during that request.
func (f *findings) recordBlockages(r *Request, t *transaction, refusals []permit.Refusal) {
	if r.Fault != nil || t.status == 0 {
		return // an error may come from the fault, and the lack of a reply says nothing
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, refusal := range permit.OfKind(refusals, permit.Write, permit.Connect, permit.Start) {
		// A server that the monkey's own input has named is not one that the program needs.
		if refusal.Kind == permit.Connect && r.mentions(refusal.Target) {
			continue
		}
		if f.blockages[refusal.Flag] == nil {
			f.blockages[refusal.Flag] = &blockage{refusal: refusal, request: r.Method + " " + r.Path}
		}
		if t.succeeded() {
			f.blockages[refusal.Flag].harmless = true
		}
	}
}

// mentions reports whether text occurs in the request's JSON, or in the value of one of its fields.
func (r *Request) mentions(text string) bool {
	inField := func(f Field) bool { return strings.Contains(string(f.Value), text) }
	return strings.Contains(r.JSON, text) || slices.ContainsFunc(r.Fields, inField)
}

// warnBlockedHandlers marks the run as aborted for each refusal that has only ever been followed by an error
// reply. All monkeys must have ended.
func (f *findings) warnBlockedHandlers() {
	for _, flag := range slices.Sorted(maps.Keys(f.blockages)) {
		if b := f.blockages[flag]; !b.harmless {
			f.abort("the handler of %s has not been tried in full: it answered with an error after %s",
				b.request, permit.Describe([]permit.Refusal{b.refusal}))
		}
	}
}
