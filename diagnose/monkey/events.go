package monkey

import (
	"bufio"
	"fmt"
	"maps"
	"strconv"
	"strings"

	agentfault "github.com/rtsearch/rtsearch/agent/fault"
)

// An event is a message that the hooks in an instance have written to its pipe.
// The constants of [agentfault.Event] say which fields each kind has.
type event struct {
	kind    agentfault.Event
	request uint32 // the number of the request that has caused the event, or 0
	fields  []string
}

// rtsearch writes these events to the pipe itself. A pipe keeps its order, so the reader gets such an event
// only after all events that the program wrote earlier.
const (
	processEnded agentfault.Event = "died"     // the last event of an instance
	replyEnded   agentfault.Event = "answered" // the reply to a request has been read, or the request has failed
)

// field returns the event's field i, or "" if the program died before it had written that field.
func (e event) field(i int) string {
	if i < len(e.fields) {
		return e.fields[i]
	}
	return ""
}

// intField returns the event's field i as a number, or 0 if it is not a number.
func (e event) intField(i int) int {
	n, _ := strconv.Atoi(e.field(i))
	return n
}

// fieldsFrom returns the event's fields from i on, which may be none.
func (e event) fieldsFrom(i int) []string { return e.fields[min(i, len(e.fields)):] }

// readEvents passes the events in the pipe to in.events, and closes that channel at processEnded.
// It runs in a goroutine of its own.
func (in *instance) readEvents() {
	defer close(in.events)
	reader := bufio.NewReaderSize(in.pipe, 64<<10)
	for {
		record, err := reader.ReadString(agentfault.RecordSeparator)
		if err != nil {
			return
		}
		fields := strings.Split(record[:len(record)-1], string(agentfault.FieldSeparator))
		if len(fields) < 2 {
			continue
		}
		kind := agentfault.Event(fields[0])
		if kind == processEnded {
			return
		}
		request, _ := strconv.ParseUint(fields[1], 10, 32)
		in.events <- event{kind: kind, request: uint32(request), fields: fields[2:]}
	}
}

// writeEvent writes one of rtsearch's own events to the pipe. It blocks while the pipe is full,
// so the goroutine that receives from in.events must not call it.
func (in *instance) writeEvent(kind agentfault.Event, request uint32) {
	// The first separator ends any event that a dying program has left unfinished.
	// The write fails only if the instance has been closed, and then nobody waits for the event.
	_, _ = fmt.Fprintf(in.pipe, "%c%s%c%d%c", agentfault.RecordSeparator, kind, agentfault.FieldSeparator, request, agentfault.RecordSeparator)
}

// handleEvent applies an event to the instance, or to the transaction that the event belongs to.
func (in *instance) handleEvent(e event) {
	switch e.kind {
	case agentfault.Moved:
		in.recordListener(e.field(0), e.field(1))
	case agentfault.Serving:
		// A server that a request has started is ignored, because the next instance would not have it.
		if e.request == 0 {
			in.addServer(e.field(0), e.field(1) == "*tls.listener")
		}
	case agentfault.Closed:
		// A server that closes after start-up stays listed, because the program is then about to end.
		if !in.started {
			maps.DeleteFunc(in.serverURLs, func(_, url string) bool { return strings.HasSuffix(url, "/"+e.field(0)) })
		}
	case agentfault.Registered:
		in.registerRoute(e)
	case agentfault.Exited:
		in.lastExit = in.campaign.describeCrash(Exit, "exit code "+e.field(0), e.fieldsFrom(1))
	default:
		if t := in.transactions[e.request]; t != nil {
			t.handleEvent(in, e)
		}
	}
}
