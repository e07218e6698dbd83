package record

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/rt"
)

// This file has what the probes in scope call, and the entries of errors and panics.

// AddValue records that a site has made the concatenation of parts. The site must be [Due].
//
//go:noinline
func AddValue(site uint64, parts ...string) {
	if len(parts) == 1 && parts[0] == "" {
		charge(site, 0) // or else a site that makes only empty texts would stay due, and be slow
		return
	}
	addValue(site, Header{Kind: Value, ID: site}, "", parts...)
}

// AddConstants records that the n constant sites from first on are evaluated. The first site must be [Due].
//
//go:noinline
func AddConstants(first, n uint64) {
	addValue(first, Header{Kind: Constants, ID: first, Detail: n}, "")
}

// AddError records that an error site has yielded err, which must not be nil.
//
//go:noinline
func AddError(site uint64, err error) {
	// Error sites are numbered apart from the sites of texts, so the id alone would be the place of another site.
	if place := rt.Mix(site, uint64(Error)); Due(place) {
		addFailure(place, Header{Kind: Error, ID: site}, err)
	}
}

// AddPanic records that the calling goroutine panics with a value.
func AddPanic(value any) {
	if place := here(); Due(place) {
		addFailure(place, Header{Kind: Panic}, value)
	}
}

// maxErrorStrings is how many of the strings in an error are recorded.
const maxErrorStrings = 12

// addFailure adds an entry for an error or the value of a panic. Its text would take a call of
// the program's Error method, so the entry has the strings in the value's fields instead.
//
//go:noinline
func addFailure(place uint64, h Header, value any) {
	g := rt.StartGuard()
	defer g.End()
	var found [maxErrorStrings]string
	typeName, n := describe(value, found[:])
	var parts [2 * maxErrorStrings]string
	for i, s := range found[:n] {
		parts[2*i], parts[2*i+1] = s, "\x00"
	}
	h.Detail = identity(value)
	addValue(place, h, typeName, parts[:2*n]...)
	g.Finished = true
}

// identity returns a number that stays the same as an error is passed on.
// A later error can get the same number, once the garbage collector has freed the first.
func identity(value any) uint64 {
	box := (*rt.EmptyInterface)(unsafe.Pointer(&value))
	return rt.Mix(uint64(uintptr(box.Type)), uint64(uintptr(box.Data)))
}

// An ErrorID is the identity of an error whose Error method is being called. It ties the method's result to the error:
//
//	err.Error()        IdentifyError(err).Text(err.Error())
type ErrorID uint64

// IdentifyError returns the identity of an error.
func IdentifyError(err any) ErrorID {
	if !On() {
		return 0
	}
	return ErrorID(identity(err))
}

// Text records that text is the text of the error, and returns it.
func (id ErrorID) Text(text string) string {
	if id != 0 {
		id.addText(text)
	}
	return text
}

//go:noinline
func (id ErrorID) addText(text string) {
	// One helper may print all errors. The length tells a rare error from a common one.
	if place := rt.Mix(here(), uint64(len(text))); Due(place) {
		addValue(place, Header{Kind: ErrorText, Detail: uint64(id)}, "", text)
	}
}
