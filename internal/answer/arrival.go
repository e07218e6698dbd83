package answer

// This file finds the messages and the rows in which the words of a text have come into a service.

import (
	"net/url"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// An arrival is some words of a scene's target, within the input that has brought them.
type arrival struct {
	overlap // lies in the target
	entry   *entry
	// encoded is set if the passage is a decoded form of the input. It is then the end of the input as it was received.
	encoded string
}

// The names that the hooks in gRPC give to what is sent and received.
const (
	grpcMessage = "<a gRPC message>"
	grpcStatus  = "<a gRPC status>"
)

// isRemoteInput reports whether an entry has a text that has come through the network or from a database.
func isRemoteInput(e *entry) bool {
	return e.Kind == record.Row || e.Kind == record.Request || e.Kind == record.ReceivedHeader ||
		e.Kind == record.Received && e.Name != record.Pipe
}

// rawBounds returns the bounds of the words in the raw text of the input.
func (a *arrival) rawBounds() (start, end int) { return a.text.Offset(a.at), a.text.End(a.end()) }

// words returns the words as the input has them.
func (a *arrival) words() string {
	start, end := a.rawBounds()
	return a.passage.raw[start:end]
}

// arrivalOf returns the arrival of the words of a stretch, or of most of them.
// It reports false if the service has chosen the words itself, or if no input has them.
func (s *scene) arrivalOf(st stretch) (best arrival, ok bool) {
	var claimed []arrival
	if c := st.owner; c != nil && c.role == sourceRole {
		if c.entry == nil || !isRemoteInput(c.entry) {
			return arrival{}, false
		}
		claimed = []arrival{{overlap: c.overlap, entry: c.entry}}
	}
	bestReach := 0
	for _, a := range slices.Concat(claimed, s.decodedArrivals()) {
		reach := a.len() // of two inputs with the same words, the one that also has the words around them is the source
		a.at += max(0, st.from-a.from)
		a.from, a.to = max(a.from, st.from), min(a.to, st.to)
		isBetter := a.len() > best.len() || a.len() == best.len() && reach > bestReach
		if a.len() > 0 && isBetter && s.text.ClassAt(s.firstWord(a.from, a.to)) != shown.Punctuation {
			best, bestReach = a, reach
		}
	}
	return best, best.len() > 0
}

// sharesInput reports whether any input of the scene's process has some words of the target.
func (s *scene) sharesInput() bool {
	isOwnInput := func(e *entry) bool { return e.Process == s.moment.Process && isRemoteInput(e) }
	return len(s.decodedArrivals()) > 0 || slices.ContainsFunc(s.values, func(p *passage) bool {
		return slices.ContainsFunc(before(p.entries, s.moment), isOwnInput) && len(s.arrivalsIn(p, p.entries[0], "")) > 0
	})
}

// arrivalsIn returns the parts of the target that an input has, if they are enough for a claim.
func (s *scene) arrivalsIn(input *passage, e *entry, encoded string) (arrivals []arrival) {
	for _, t := range input.texts(min(s.text.View, shown.Escaped), s.text.View) {
		s.eachOverlap(input, t, func(o overlap) {
			if s.trimToWords(&o) && s.strength(&o, inputTrust) > 0 {
				arrivals = append(arrivals, arrival{overlap: o, entry: e, encoded: encoded})
			}
		})
	}
	return arrivals
}

// listDecodedArrivals returns the arrivals in the recent inputs that a library has had to decode, the latest first.
// Such an input makes no claim, because its entry does not have the words as they are shown.
func (s *scene) listDecodedArrivals() (arrivals []arrival) {
	const maxInputs = 16 // of each kind
	for _, kind := range []record.Kind{record.Received, record.Request, record.Error, record.ErrorText} {
		inputs := 0
		entries := before(s.byKind[kind], s.moment)
		for i := len(entries) - 1; i >= 0 && inputs < maxInputs; i-- {
			if entries[i].Process != s.moment.Process {
				continue
			}
			texts, last := decode(entries[i:])
			inputs += len(texts)
			for _, text := range texts {
				p := &passage{raw: text}
				p.fold()
				arrivals = append(arrivals, s.arrivalsIn(p, last, last.Text)...)
			}
		}
	}
	return arrivals
}

// decode returns the texts that are encoded in the input which starts with the first of some entries, and its last entry.
func decode(entries []*entry) (texts []string, last *entry) {
	e := entries[0]
	isBody := e.Kind == record.Received && e.Name == record.Body
	switch {
	case isBody && strings.HasPrefix(e.Text, gzipMagic):
		const maxReads = 1024
		reads := slices.DeleteFunc(slices.Clone(entries[:min(len(entries), maxReads)]), func(other *entry) bool {
			return other.Name != record.Body || !other.SameGoroutine(e)
		})
		if p := decompressAt(joinStream(reads), 0); p != nil {
			return []string{p.raw}, p.entries[0]
		}
	case e.Kind == record.Request, isBody && !strings.ContainsAny(e.Text, " \n{"):
		if text, err := url.QueryUnescape(e.Text); err == nil && text != e.Text {
			return []string{strings.ReplaceAll(text, "&", "\n")}, e
		}
	}
	return statusMessages(e), e
}

// statusMessages returns the texts that may be the message of a gRPC status, if an entry is of such an error.
func statusMessages(e *entry) []string {
	switch {
	case e.Kind == record.Error && e.Name == "*status.Error":
		return strings.Split(strings.TrimSuffix(e.Text, "\x00"), "\x00")
	case e.Kind == record.ErrorText && strings.HasPrefix(e.Text, "rpc error: code = "):
		_, message, _ := strings.Cut(e.Text, " desc = ")
		return []string{message}
	}
	return nil
}
