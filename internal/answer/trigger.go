package answer

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/match"
)

// This file tells whether a line will run again in the same run. It will if the program has run it in
// response to something that a person can repeat. Any other line runs again only after a restart.

// triggerOf returns what has made the program add an entry, or "" if nothing outside the program has.
func (ix *index) triggerOf(e *entry) Trigger {
	if e == nil || slices.ContainsFunc(ix.Stack(e), runsOnce) {
		return ""
	}
	if ix.wasServing(e) {
		return Request
	}
	if ix.wasTakingKeys(e) {
		return Keyboard
	}
	return ""
}

// runsOnce reports whether a frame's function runs only once in a process.
func runsOnce(f match.Frame) bool {
	return f.Function == "runtime.doInit1" || f.Function == "sync.(*Once).doSlow"
}

// wasServing reports whether the process of an entry had by then got a connection or a datagram from another process.
func (ix *index) wasServing(e *entry) bool {
	isFromOutside := func(accepted *entry) bool {
		port := ":" + strconv.FormatUint(accepted.Detail, 10)
		return accepted.Process == e.Process && !slices.ContainsFunc(before(ix.byKind[record.Call], accepted), func(call *entry) bool {
			return rt.Backend(call.ID) == rt.Web && strings.Contains(call.Text, port)
		})
	}
	const maxExamined = 64 // a program that calls itself may do so all the time
	accepted := before(ix.byKind[record.Accepted], e)
	return slices.ContainsFunc(accepted[max(0, len(accepted)-maxExamined):], isFromOutside)
}

// wasTakingKeys reports whether the process of an entry was by then in a loop that reads what a person types.
// A program that only asks a question, and then goes on to its end, is in no such loop.
func (ix *index) wasTakingKeys(e *entry) bool {
	var last int64 // when the process has started, or has last read from the terminal
	for _, start := range ix.byKind[record.Process] {
		if start.Process == e.Process {
			last = start.Time
		}
	}
	readers := make(map[match.Frame]bool)
	for _, read := range before(ix.byKind[record.FileRead], e) {
		if read.Process != e.Process || !isUserInput(read.Name) {
			continue
		}
		// The rest of a terminal's report follows its first byte at once, and so does the rest of a file.
		const minDelay = 50 * time.Millisecond
		isTyped := time.Duration(read.Time-last) > minDelay && !isTerminalReport(read.Text)
		last = read.Time
		stack, _ := ix.callerStack(read)
		if !isTyped || len(stack) == 0 {
			continue
		}
		if !read.SameGoroutine(e) || readers[stack[0]] {
			return true
		}
		readers[stack[0]] = true
	}
	return false
}

// isTerminalReport reports whether some input may be the start of a terminal's answer to a query, as for its colours.
func isTerminalReport(input string) bool {
	rest, isEscape := strings.CutPrefix(input, "\x1b")
	return isEscape && (rest == "" || strings.ContainsAny(rest, "]?") || strings.HasSuffix(rest, "R"))
}
