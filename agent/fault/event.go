package fault

// EventsVariable is the environment variable that names the pipe for events. On Unix, that is its path.
const EventsVariable = "RTSEARCH_EVENTS"

// An Event is the first field of a record in the pipe. The
// second field is the number of the goroutine's fault request, or zero.
type Event string

// FieldSeparator comes between the fields of a record, and RecordSeparator after its last field.
const (
	FieldSeparator  = '\x1f'
	RecordSeparator = '\x1e'
)

// The events, each with its further fields. A place is two fields, a file
// and a line. A stack has a function and a place for each frame.
const (
	Moved      Event = "moved"      // the port that a listener has asked for, as ":80", and the address that it got
	Serving    Event = "serving"    // the address of an HTTP server, and the type of its listener
	Closed     Event = "closed"     // the address of an HTTP server that has stopped
	Registered Event = "registered" // a router, the pattern of a new route, and a place

	Began    Event = "began"    // the id of the goroutine that serves the request
	Routed   Event = "routed"   // a router, and the pattern that has matched, if any has yet
	Asked    Event = "asked"    // a part of the request, the key that the handler looks for there, and a place
	Called   Event = "called"   // an rt.Backend, a place, the function that is called there, and the call's text
	Injected Event = "struck"   // no fields; the fault has been injected, or a hit test has stopped
	Spawned  Event = "spawned"  // the program counter of a go statement
	Finished Event = "finished" // the program counter of the go statement whose goroutine has ended
	Panicked Event = "panicked" // a message, the function that recovers, "runtime" for a runtime.Error, and a stack
	Exited   Event = "exited"   // an exit code, and a stack
	Dumped   Event = "dumped"   // a traceback of all goroutines
	Ended    Event = "ended"    // no fields; the handler has returned or panicked
)

// Emit writes an event to the pipe. A separator inside a field becomes a question mark.
//
//go:noinline
func Emit(event Event, fields ...string) {
	var number uint32
	if r := ownRequest(); r != nil {
		number = r.number
	}
	record := []byte(string(event) + string(FieldSeparator) + decimal(uint64(number)))
	for _, field := range fields {
		record = append(record, FieldSeparator)
		for _, c := range []byte(field) {
			if c == FieldSeparator || c == RecordSeparator {
				c = '?'
			}
			record = append(record, c)
		}
	}
	writeRecord(append(record, RecordSeparator))
}

// decimal is like strconv.FormatUint, which the agent cannot import.
func decimal(n uint64) string {
	if n < 10 {
		return "0123456789"[n : n+1]
	}
	return decimal(n/10) + decimal(n%10)
}
