package record

import "github.com/rtsearch/rtsearch/agent/rt"

// This file decides which entries are recorded at all, and which log keeps them. Both decisions
// go by the place that an entry comes from: a site, or for a hook a hash of some return addresses.
//
// A place has a time of its own, which each of its entries moves forward. The place is over its limit while its
// time is ahead of the clock. That is a token bucket, but the test for a token is one comparison and no store. So
// a place in a hot loop costs about as much during a recording as with none.

// now is the clock, in milliseconds. It is zero unless this process has joined a record.
var now int64

// wallOffset turns the runtime's monotonic time into the time since 1970.
var wallOffset int64

// HasCoarseClock says that the monotonic time cannot order the entries of two programs. The runtime sets it before [Join].
var HasCoarseClock bool

// clockStart is added to the clock, so that the time zero of an unused place lies far in the past.
const clockStart = 1 << 40

// On reports whether this process has joined a record.
func On() bool { return now != 0 }

// Tick sets the clock from the runtime's monotonic time. Each entry calls it, and so does the runtime's monitor.
func Tick(nanoseconds int64) {
	next := clockStart + nanoseconds/1e6
	if next > now { // a store at each entry would take the cache line from the threads that only read it
		now = next
		wallOffset = rt.Now() - nanoseconds // it changes when the machine sleeps
	}
}

// numPlaces is so large that a quiet place seldom shares its index with a busy one. Unused pages cost no memory.
const numPlaces = 1 << 20

// index returns the index of a place in the tables. The sites of one package are next to each other there.
func index(place uint64) uint64 { return (place + place>>rt.SiteIndexBits) % numPlaces }

// The limit of a place.
const (
	burst         = 512     // how many entries it can make at once
	interval      = 40      // the milliseconds after which it can make one more
	bytesPerEntry = 1 << 10 // a longer text counts as several entries
)

// placeTimes holds the time of each place.
var placeTimes [numPlaces]int64

// Due reports whether a place may make an entry. It is false unless this process has joined a record.
func Due(place uint64) bool { return placeTimes[index(place)] < now }

// charge counts an entry with a text of the given length against the limit of a place.
func charge(place uint64, length uint32) {
	t := &placeTimes[index(place)]
	*t = max(*t, now-burst*interval) + interval*int64(1+length/bytesPerEntry)
	if *t >= now {
		noteSkipped(&file.SkippedValues)
	}
}

// noteSkipped sets a flag of the file.
func noteSkipped(flag *uint64) {
	if *flag == 0 {
		*flag = 1
	}
}

// A history tells whether a place is new, quiet or busy.
type history struct {
	count uint8 // how many entries the place has in a log that keeps them for good
	// busyUntil is a time in seconds, which each entry moves forward as it does the place's own time.
	// The further it is ahead of the clock, the busier the place has been.
	busyUntil uint32
}

var histories [numPlaces]history

// A retention says how many of a place's entries are protected from floods.
type retention struct {
	first      uint8  // so many go to FirstLog
	rareBurst  uint32 // the place is quiet until it has made so many at once, or more than one a second for long
	rare, busy Log
}

var (
	outputRetention = retention{first: 8, rareBurst: 256, rare: RareOutputLog, busy: OutputLog}
	valueRetention  = retention{first: 3, rareBurst: 24, rare: RareValuesLog, busy: ValuesLog}
)

// keep appends e to the log that suits the history of its place.
func (r *retention) keep(e *entry, place uint64) {
	h := &histories[index(place)]
	// A long text counts as several entries, so that a few downloads do not fill the logs that protect rare lines.
	weight := 1 + e.TextLen/(4*bytesPerEntry)
	if h.count < r.first {
		h.count += uint8(min(weight, uint32(r.first)))
		if FirstLog.append(e) {
			return
		}
	}
	// Each entry makes the place busy for a second more. The cap lets it be quiet again soon after a flood.
	seconds := uint32((now - clockStart) / 1000)
	h.busyUntil = max(h.busyUntil, seconds) + weight
	h.busyUntil = min(h.busyUntil, seconds+r.rareBurst+coolDown)
	if h.busyUntil <= seconds+r.rareBurst {
		r.rare.append(e)
	} else {
		r.busy.append(e)
	}
}

// coolDown is the number of seconds after a flood at which its place counts as quiet again.
const coolDown = 10

// seenParts is a cache of the hashes of the parts of files that have been read.
var seenParts [1 << 15]uint64

// isFirstRead reports whether a part of a file is not known to have been read before, and notes that it now has.
func isFirstRead(hash uint64) bool {
	seen := &seenParts[hash%uint64(len(seenParts))]
	if *seen == hash {
		return false
	}
	*seen = hash
	return true
}
