package record

import "github.com/rtsearch/rtsearch/agent/rt"

// This file has the three ways in which probes and hooks add an entry.
// If a text lies in memory that cannot be read, its entry is left incomplete, and readers pass over it.

// maxValue is how much is kept of a value in memory. The text is kept whole where it is read or written.
const maxValue = 32 << 10

// addValue adds an entry for a place that is [Due], and charges the place for it.
func addValue(place uint64, h Header, name string, parts ...string) {
	addValueAs(place, place, h, name, parts...)
}

// addValueAs is like addValue, but charges the place limited. The other place chooses the log.
func addValueAs(limited, place uint64, h Header, name string, parts ...string) {
	g := rt.StartGuard()
	defer g.End()
	e := entry{Header: h, name: name, parts: parts}
	e.fillIn(maxValue)
	charge(limited, e.TextLen)
	valueRetention.keep(&e, place)
	g.Finished = true
}

// maxWrite is how much is kept of one write, and of one file that is read.
const maxWrite = 4 << 20

// addOutput adds the entries for a text that leaves the program. No limit applies to it.
func addOutput(h Header, name, text string) {
	g := rt.StartGuard()
	defer g.End()
	addOutputUnguarded(h, name, text)
	g.Finished = true
}

// placeFrames is how many of the innermost frames make the place of an output. That
// is enough to reach through a logger, and keeps a recursive function from having endless places.
const placeFrames = 32

func addOutputUnguarded(h Header, name, text string) {
	if len(text) > maxWrite {
		noteSkipped(&file.SkippedOutput)
		text = text[:maxWrite]
	}
	for ; text != ""; text = text[min(len(text), MaxText):] {
		e := entry{Header: h, name: name, parts: []string{text[:min(len(text), MaxText)]}}
		e.fillIn(MaxText)
		outputRetention.keep(&e, hashStack(e.pcs[:min(e.NumFrames, placeFrames)]))
	}
}

// addContents adds the entries for a part of a file, which starts at the offset h.Detail. The source of a
// text is often read once, at start-up, so the first reading of each part is kept for good.
func addContents(identity uint64, h Header, name, text string) {
	const minPart = 256 // a file that is read byte by byte would fill the log with headers
	isLargePart := h.Detail == 0 || len(text) >= minPart
	if isLargePart && h.Detail < maxWrite && isFirstRead(rt.Mix(identity, h.Detail)) && addForGood(h, name, text) {
		return
	}
	if Due(identity) {
		addValue(identity, h, name, text)
	}
}

// addForGood adds a part of a file to FilesLog, and reports whether there was room.
func addForGood(h Header, name, text string) (ok bool) {
	g := rt.StartGuard()
	defer g.End()
	for ok = true; ok && text != "" && h.Detail < maxWrite; h.Detail += MaxText {
		e := entry{Header: h, name: name, parts: []string{text[:min(len(text), MaxText)]}}
		e.fillIn(MaxText)
		ok = FilesLog.append(&e)
		text = text[e.TextLen:]
	}
	if text != "" {
		noteSkipped(&file.SkippedValues)
	}
	g.Finished = true
	return ok
}

// fillIn sets the fields of e that all kinds have. It cuts the text to maxLen bytes.
func (e *entry) fillIn(maxLen int) {
	length := 0
	for _, part := range e.parts {
		length += len(part)
	}
	if length > maxLen {
		noteSkipped(&file.SkippedValues)
	}
	e.TextLen = uint32(min(length, maxLen))

	e.NumFrames = uint8(stack(e.pcs[:], e.Kind == Panic))
	nameFrames(e.stack())

	time := nanotime()
	Tick(time)
	e.Time = time + wallOffset
	if HasCoarseClock {
		e.Time = rt.Now()
	}
	e.Sequence = rt.AtomicAdd(&file.Sequence.N, 1)
	e.Process, e.Program = process, program
	e.Goroutine = rt.GoroutineID()
	e.Test = rt.CurrentTest().Number
	e.Start = ownGoroutine().latestStart()
}
