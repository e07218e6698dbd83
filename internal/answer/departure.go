package answer

// This file finds the moment at which another service has sent the words of an arrival through the network.
//
// The same words are in many programs, so words alone never tie two services together. The sender must have written the
// very bytes that have arrived, with those around them, and must have done so while the exchange was under way.

import (
	"cmp"
	"net/url"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// A departure is the moment at which a service has sent or stored the words of an arrival.
type departure struct {
	sender *service
	// entries are the writes or the call that have the words. The last is the moment.
	entries   []*entry
	via       string // see [Hop.Via]
	uncertain bool
	// doubt is zero for the best kind of evidence. Of two departures with the same doubt, the later is the better.
	doubt int
}

func (d *departure) moment() *entry { return d.entries[len(d.entries)-1] }

// bestDeparture returns the best of some departures, or nil if there is none.
func bestDeparture(all []*departure) *departure {
	if len(all) == 0 {
		return nil
	}
	return slices.MinFunc(all, func(a, b *departure) int {
		return cmp.Or(cmp.Compare(a.doubt, b.doubt), cmp.Compare(b.moment().Time, a.moment().Time))
	})
}

const (
	// maxTransit is how long a message may be on its way, if no request of the receiver says when it was asked for.
	maxTransit = time.Minute
	// clockError is how far the times of two processes may be out of order.
	clockError = 10 * time.Millisecond
	// distinctLen is the number of bytes from which two messages, or two rows, are seldom the same by chance.
	distinctLen = 24
)

// An exchange says how and when one service can have sent a message to another.
type exchange struct {
	via     string
	since   int64
	streams []string // the names of the streams that may have the message, the most telling first
	// request is set if the message is an HTTP request. A goroutine of the library writes that, so this call says more.
	request *entry
	// isConnected says that more than the message ties the services together, such as a port.
	isConnected bool
}

// The names that [service.listOutgoing] gives to the passages that are no streams.
const (
	sentHeader  = "header"
	sentRequest = "request"
)

// datagram is the name that the hooks give to a write that belongs to no connection.
const datagram = "<a datagram>"

// sentBy returns the departure of an arrival that has come to v through the network, or nil.
func (v *service) sentBy(a *arrival) *departure {
	cause := v.causeOf(a.entry)
	since := a.entry.Time - int64(maxTransit)
	switch {
	case a.entry.Name == record.Connection && len(a.words()) >= distinctLen:
		since = 0 // the words may have waited in a cache or a queue
	case isResponse(a.entry, cause):
		since = cause.Time - int64(clockError)
	case cause != nil:
		since = cause.Time - int64(maxTransit)
	}
	mayHaveSent := func(f *runFile) bool {
		isRead := f == v.system.files[0]
		return isRead || f.sentBetween(since, a.entry.Time+int64(clockError))
	}
	var all []*departure
	for _, sender := range v.system.servicesOf(mayHaveSent) {
		if sender == v {
			continue
		}
		if x, ok := v.exchangeWith(sender, a.entry, cause, since); ok {
			all = append(all, v.departuresIn(x, sender, a)...)
		}
	}
	return bestDeparture(all)
}

// isResponse reports whether an input is a part of the response to its cause, which may be nil.
func isResponse(input, cause *entry) bool {
	isHTTP := input.Name != record.Connection && input.Name != grpcMessage && statusMessages(input) == nil
	return isHTTP && cause != nil && isSentRequest(cause)
}

// causeOf returns the latest HTTP request that the goroutine of an input has sent or got, or nil.
func (v *service) causeOf(input *entry) *entry {
	for _, e := range slices.Backward(before(v.entries, input)) {
		if (e.Kind == record.Request || isSentRequest(e)) && e.SameGoroutine(input) {
			return e
		}
	}
	return nil
}

// exchangeWith returns the exchange in which v can have got an input from a sender. The cause may be nil.
func (v *service) exchangeWith(sender *service, input, cause *entry, since int64) (_ exchange, ok bool) {
	switch {
	case statusMessages(input) != nil:
		return exchange{via: "a gRPC status", since: since, streams: []string{grpcStatus}, isConnected: true}, true
	case input.Name == grpcMessage:
		return exchange{via: "a gRPC message", since: since, streams: []string{grpcMessage}, isConnected: true}, true
	case input.Name == record.Connection:
		return exchange{via: "a connection", since: since, streams: []string{record.Connection, datagram}}, true
	case isResponse(input, cause):
		return responseTo(cause, sender), true
	}
	if request := v.requestFrom(sender, cmp.Or(cause, input), since); request != nil {
		streams := []string{sentRequest, sentHeader, record.Compressor, record.Connection}
		return exchange{via: "an HTTP request", since: since, streams: streams, request: request, isConnected: v.serves(request)}, true
	}
	if cause == nil { // one goroutine may read the response to the request of another
		requests := between(v.requests, since, input.Time)
		if i := slices.IndexFunc(requests, sender.serves); i >= 0 {
			return responseTo(requests[i], sender), true
		}
	}
	return exchange{}, false
}

// requestFrom returns the request of a sender that has most likely led to an entry of v, or nil.
// A proxy or a container between the services may have changed either its port or its path.
func (v *service) requestFrom(sender *service, received *entry, since int64) (best *entry) {
	bestScore := 0
	for _, request := range between(sender.requests, since, received.Time+int64(clockError)) {
		agreements := countTrue(v.serves(request), requestLine(request) == received.Text)
		score := 2*agreements + countTrue(request.Time <= received.Time)
		if agreements > 0 && score >= bestScore {
			best, bestScore = request, score
		}
	}
	return best
}

// responseTo returns the exchange in which a sender can have answered a request.
func responseTo(request *entry, sender *service) exchange {
	return exchange{
		via: "an HTTP response", since: request.Time - int64(clockError), isConnected: sender.serves(request),
		streams: []string{record.Response, sentHeader, record.Compressor, record.Connection},
	}
}

// between returns the part of a list of entries, which has the oldest first, that lies between two times.
func between(entries []*entry, since, until int64) []*entry {
	from, to := boundsBetween(entries, since, until)
	return entries[from:to]
}

func boundsBetween(entries []*entry, since, until int64) (from, to int) {
	from = sort.Search(len(entries), func(i int) bool { return entries[i].Time >= since })
	to = sort.Search(len(entries), func(i int) bool { return entries[i].Time > until })
	return from, max(from, to)
}

// departuresIn returns the moments of an exchange at which a sender has written the message of an arrival.
func (v *service) departuresIn(x exchange, sender *service, a *arrival) (all []*departure) {
	samples := a.samples()
	for _, p := range sender.outgoing() {
		rank := slices.Index(x.streams, outgoingName(p.entries[0]))
		if rank < 0 {
			continue
		}
		entries, length := findSample(p, samples, x.since, a.entry.Time)
		isLate := entries == nil && x.isConnected
		if isLate {
			entries, length = findSample(p, samples, x.since, a.entry.Time+int64(clockError))
		}
		if entries == nil || !x.isConnected && length < distinctLen && !v.isRelatedTo(sender) {
			continue
		}
		if a.entry.Name == grpcMessage && sender.isGRPCClient(entries[0]) == v.isGRPCClient(a.entry) {
			continue
		}
		d := &departure{sender: sender, entries: entries, via: x.via, doubt: rank}
		if !x.isConnected {
			d.doubt += len(x.streams)
			d.uncertain = length < distinctLen || a.entry.Name == record.Connection && time.Duration(a.entry.Time-d.moment().Time) > maxTransit
		}
		if isLate {
			d.doubt += len(x.streams)
		}
		if x.request != nil && !d.moment().SameGoroutine(x.request) {
			d.entries = []*entry{x.request}
		}
		all = append(all, d)
	}
	return all
}

// A sample is a part of a message, which its sender must have written just so.
type sample struct {
	text       string
	start, end int // the bounds in text of the words, or else of all of it
}

// samples returns the samples of the message of an arrival, the best first.
func (a *arrival) samples() []sample {
	const context = 48
	start, end := a.rawBounds()
	from, to := max(0, start-context), min(len(a.passage.raw), end+context)
	samples := []sample{{a.passage.raw[from:to], start - from, end - from}}
	if end-start >= distinctLen { // the framing of a protocol may interrupt the context
		samples = append(samples, sample{a.words(), 0, end - start})
	}
	if tail := a.encoded[max(0, len(a.encoded)-2*context):]; tail != "" {
		samples = append(samples, sample{tail, 0, len(tail)})
	}
	return samples
}

// findSample looks for the last time between two others at which a stream has had one of some samples.
// It returns the entries that have the words, or nil, and the length of the sample.
func findSample(stream *passage, samples []sample, since, until int64) (entries []*entry, length int) {
	from, to := boundsBetween(stream.entries, since, until)
	if from == to {
		return nil, 0
	}
	start, end := stream.offsets[from], stream.offsets[to-1]+len(stream.entries[to-1].Text)
	for _, s := range samples {
		if i := strings.LastIndex(stream.raw[start:min(end, len(stream.raw))], s.text); i >= 0 {
			return stream.entries[stream.entryAt(start+i+s.start) : stream.entryAt(start+i+s.end-1)+1], len(s.text)
		}
	}
	return nil, 0
}

// listOutgoing returns what v has sent through the network, as streams that are not folded.
func (v *service) listOutgoing() (streams []*passage) {
	type key struct {
		stream uint64
		name   string
	}
	writes := make(map[key][]*entry)
	var order []key
	for _, e := range v.entries {
		switch k := (key{e.Stream, e.Name}); {
		case isSentRequest(e):
			streams = append(streams, streamAt(e, requestLine(e)))
		case e.Kind == record.SentHeader:
			streams = append(streams, streamAt(e, e.Text))
		case isNetworkWrite(e):
			if writes[k] == nil {
				order = append(order, k)
			}
			writes[k] = append(writes[k], e)
		}
	}
	for _, k := range order {
		streams = append(streams, joinStream(writes[k]))
	}
	return streams
}

// isNetworkWrite reports whether an entry is a write to a stream that has no path.
func isNetworkWrite(e *entry) bool { return e.Kind == record.Written && strings.HasPrefix(e.Name, "<") }

// readSendTimes returns the sorted times of the entries that [service.listOutgoing] would list in the record at a path.
func readSendTimes(path string) (times []int64) {
	_ = recordfile.Scan(path, func(e entry) { // a damaged record has sent nothing
		if isSentRequest(&e) || e.Kind == record.SentHeader || isNetworkWrite(&e) {
			times = append(times, e.Time)
		}
	})
	slices.Sort(times)
	return times
}

// outgoingName returns the name by which an exchange lists the stream of an entry.
func outgoingName(e *entry) string {
	switch e.Kind {
	case record.Call:
		return sentRequest
	case record.SentHeader:
		return sentHeader
	}
	return e.Name
}

func isSentRequest(e *entry) bool { return e.Kind == record.Call && rt.Backend(e.ID) == rt.Web }

// parseRequest returns the method and the URL of a request that was sent. The URL is empty if it is cut short or damaged.
func parseRequest(request *entry) (method string, _ *url.URL) {
	method, address, _ := strings.Cut(request.Text, " ")
	u, _ := url.Parse(address)
	return method, cmp.Or(u, new(url.URL))
}

// requestLine returns the text of the entry that a server makes for a request that was sent.
func requestLine(request *entry) string {
	method, u := parseRequest(request)
	return method + " " + u.RequestURI()
}

// serves reports whether a request was sent to a port at which v has been called.
func (v *service) serves(request *entry) bool {
	_, u := parseRequest(request)
	port, _ := strconv.ParseUint(cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]), 10, 16)
	return port != 0 && v.ports[port]
}

// isGRPCClient reports whether v has sent or received a gRPC message as the client of a call.
func (v *service) isGRPCClient(message *entry) bool {
	return slices.ContainsFunc(v.record.Stack(message), func(f match.Frame) bool {
		return strings.HasPrefix(f.Function, "google.golang.org/grpc.(*clientStream).")
	})
}
