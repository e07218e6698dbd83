package monkey

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/permit"
)

// This file keeps a run from passing when the sandbox has stopped a handler part way.
// Such a handler answers with a clean error, and the code behind its refused call is never tried.

// A blockage is a refusal after which a handler has answered with an error.
type blockage struct {
	handler string
	refusal permit.Refusal
	// harmless is set once any request has succeeded despite the same refusal, as when a log cannot be opened.
	harmless bool
}

// noteBlocked records what the reply to a request says about the refusals during that request.
func (f *findings) noteBlocked(request *Request, t *transaction, refusals []permit.Refusal) {
	if request.Fault != nil || t.status == 0 {
		return // an error reply may come from the fault
	}
	defer f.lock()()
	for _, refusal := range permit.OfKind(refusals, permit.Write, permit.Connect) {
		if refusal.Kind == permit.Connect && request.namesServer(refusal.Target) {
			continue
		}
		if _, known := f.blockages[refusal.Flag]; !known {
			f.blockages[refusal.Flag] = &blockage{handler: request.Method + " " + request.Path, refusal: refusal}
		}
		if t.status < http.StatusBadRequest {
			f.blockages[refusal.Flag].harmless = true
		}
	}
}

// namesServer reports whether a server's name comes from the monkeys' own input. No user could allow such a server.
func (r *Request) namesServer(server string) bool {
	hasIt := func(field Field) bool { return strings.Contains(string(field.Value), server) }
	return strings.Contains(r.JSON, server) || slices.ContainsFunc(r.Fields, hasIt)
}

// warnBlocked aborts the run for each refusal that has only ever been followed by an error reply.
// It is called after the monkeys have ended.
func (f *findings) warnBlocked() {
	for _, flag := range slices.Sorted(maps.Keys(f.blockages)) {
		if b := f.blockages[flag]; !b.harmless {
			f.abort("the handler of %s has not been tried in full: it answered with an error after %s", b.handler, permit.Describe([]permit.Refusal{b.refusal}))
		}
	}
}
