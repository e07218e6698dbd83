package agent

// This file and fault.go are a program's side of the monkeys. Only a build for them has the hooks that lead here.
// A monkey gives its order in a header of each request, and the program answers with events in a pipe.

const (
	// EventsVariable is the environment variable that names the pipe.
	EventsVariable = "RTSEARCH_EVENTS"
	// OrderHeader holds an order: its number, a [Fault], which call it means, from 0, and their site, as "file.go:12".
	OrderHeader = "Rtsearch-Order"
	// OrderVariable holds one for the whole process, which is a test.
	OrderVariable = "RTSEARCH_ORDER"
)

// An Event is the first field of a record in the pipe, and the number of an order is the second.
// [FieldSeparator] comes between fields, and [Separator] after the last.
type Event string

// FieldSeparator is the unit separator of ASCII.
const FieldSeparator = '\x1f'

// The events, with their other fields. A place is a file and a line, and a stack has a function and a place for each frame.
const (
	Moved      Event = "moved"      // the port that a listener has asked for, as ":80", and the address that it has
	Serving    Event = "serving"    // an address, and the type of the listener
	Closed     Event = "closed"     // the same address
	Registered Event = "registered" // a router, a pattern, and a place

	Began    Event = "began"    // a goroutine
	Routed   Event = "routed"   // a router, and the pattern that has matched, if any has yet
	Asked    Event = "asked"    // where in the request, a key, and a place
	Called   Event = "called"   // a medium, a place, the function that is called there, and a text
	Struck   Event = "struck"   // the fault has, or a hit test has stopped
	Spawned  Event = "spawned"  // the number of a go statement
	Finished Event = "finished" // the same, when its goroutine has ended
	Panicked Event = "panicked" // a message, the function that recovers, a word if it is a runtime.Error, and a stack
	Exited   Event = "exited"   // a code, and a stack
	Dumped   Event = "dumped"   // a traceback of all goroutines
	Ended    Event = "ended"    // the handler has
)

// An order is that of one request, and how far that has come.
type order struct {
	number uint32
	fault  Fault
	site   string
	turn   uint64
	cancel func()

	turns, calls uint64 // so far, at the site and in all
	struck       bool
	route        uint64 // the key of the last that has matched
}

var (
	orders  [64]order // the latest
	general *order    // that of a goroutine with none of its own
	begun   uint64    // how many requests have begun
	ended   uint64    // how many requests have ended
)

// Engage takes the value of [OrderVariable]. The runtime calls it before any initialiser.
func Engage(text string) {
	if text != "" {
		general = takeOrder(text)
	}
}

func takeOrder(text string) *order {
	number, text := nextWord(text)
	fault, text := nextWord(text)
	turn, site := nextWord(text)
	o := &orders[parseNumber(number)%uint64(len(orders))]
	*o = order{number: uint32(parseNumber(number)), fault: Fault(fault), site: site, turn: parseNumber(turn)}
	return o
}

// ownOrder returns that which the calling goroutine works on, or nil.
func ownOrder() *order {
	n := *ownRequest()
	if o := &orders[n%uint32(len(orders))]; n != 0 && o.number == n {
		return o
	}
	return general
}

// BeginRequest has the calling goroutine work on an order. It reports whether a handler is to run.
//
//go:noinline
func BeginRequest(text string, cancel func()) bool {
	o := takeOrder(text)
	o.cancel, *ownRequest() = cancel, o.number
	add(&begun, 1)
	Tell(Began, decimal(goroutine()))
	switch o.fault {
	case Dump:
		Tell(Dumped, traceback())
		return false
	case Cancel:
		if o.site == "" {
			o.strike()
		}
	}
	return true
}

// EndRequest is deferred by the server, which is about to recover any panic.
//
//go:noinline
func EndRequest() {
	if message, ok := panicking(); ok {
		Recovers(message, "net/http.(*conn).serve", false)
	}
	// The count comes before the event, or it could release a call that the monkey's next request has stalled.
	add(&ended, 1)
	Tell(Ended)
	*ownRequest() = 0
}

// Tell writes an event.
//
//go:noinline
func Tell(event Event, fields ...string) {
	var number uint32
	if o := ownOrder(); o != nil {
		number = o.number
	}
	record := []byte(string(event) + string(FieldSeparator) + decimal(uint64(number)))
	for _, field := range fields {
		record = append(record, FieldSeparator)
		for _, c := range []byte(field) {
			if c == FieldSeparator || c == Separator {
				c = '?'
			}
			record = append(record, c)
		}
	}
	emit(append(record, Separator))
}

// Registers notes a route.
//
//go:noinline
func Registers(router any, pattern string) {
	at := enclosingCall(0)
	Tell(Registered, decimal(addressOf(router)), pattern, at.file, decimal(uint64(at.line)))
}

// mounts holds the keys of the routes that have led to another router.
var mounts [1 << 12]uint64

// Routes notes that a request has come to a router, or with a pattern that it has matched.
// It reports whether that is to be the end of it: a hit test stops short of its handler.
//
//go:noinline
func Routes(router any, pattern string) (stop bool) {
	o := ownOrder()
	if o == nil {
		return false
	}
	Tell(Routed, decimal(addressOf(router)), pattern)
	if o.route != 0 {
		mounts[o.route%uint64(len(mounts))] = o.route
	}
	o.route = 0
	if pattern == "" {
		return false
	}
	o.route = mixText(addressOf(router), pattern)
	if o.fault != HitTest || mounts[o.route%uint64(len(mounts))] == o.route {
		return false
	}
	o.route = 0 // a middleware may try another router next
	o.strike()
	return true
}

// Working reports whether the calling goroutine has an order.
//
//go:noinline
func Working() bool { return ownOrder() != nil }

// Asks notes a key that a handler looks for.
//
//go:noinline
func Asks(where, key string) {
	if !Working() {
		return
	}
	// Libraries read many headers that mean nothing to the program.
	at := enclosingCall(0)
	if name := baseName(at.callee); where != "header" || at.callee == "net/http.Header."+name || name == "GetHeader" {
		Tell(Asked, where, key, at.file, decimal(uint64(at.line)))
	}
}

// Follows notes that a goroutine starts or ends, if the program has started it. Those of libraries often stay for ever.
//
//go:noinline
func Follows(event Event, statement uintptr) {
	function, file, _ := frame(statement)
	if known(FileKey(file)) || hasPrefix(function, "sync.") || hasPrefix(function, "golang.org/x/sync/errgroup.") {
		Tell(event, decimal(uint64(statement)))
	}
}

// Recovers notes a panic that a function is stopping.
//
//go:noinline
func Recovers(message, function string, accident bool) {
	fields := []string{message, function, ""}
	if accident {
		fields[2] = "runtime"
	}
	Tell(Panicked, append(fields, stack()...)...)
}

// Exits notes a call of os.Exit.
//
//go:noinline
func Exits(code int) { Tell(Exited, append([]string{decimal(uint64(uint8(code)))}, stack()...)...) }

// CrashMark starts the text that a hook shows at each panic and exit. A search for it pauses there.
const CrashMark = "rtsearch monkey: "

func stack() (fields []string) {
	var buffer [MaxFrames]uintptr
	for _, pc := range withoutAgent(buffer[:callers(buffer[:])]) {
		function, file, line := frame(pc)
		fields = append(fields, function, file, decimal(uint64(line)))
	}
	return fields
}

func hasPrefix(text, prefix string) bool {
	return len(text) >= len(prefix) && text[:len(prefix)] == prefix
}

func nextWord(text string) (word, rest string) {
	if end := indexByte(text, ' '); end >= 0 {
		return text[:end], text[end+1:]
	}
	return text, ""
}

func parseNumber(digits string) (n uint64) {
	for _, digit := range digits {
		n = 10*n + uint64(digit-'0')
	}
	return n
}

func decimal(n uint64) string {
	if n < 10 {
		return "0123456789"[n : n+1]
	}
	return decimal(n/10) + decimal(n%10)
}
