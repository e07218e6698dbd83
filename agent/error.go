package agent

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// This file has the probes of errors. They serve the record, which follows an error by its identity and never asks for
// its text, and a debugger that waits for a line to fail. Package errorsite of the rewriter shows where each probe is inserted.

// Error probes err.
func Error(site uint64, err error) error {
	inlineCostSink[0] = gateError(site, err)
	return err
}

// PeekError is the peeking form of [Error].
func PeekError(site uint64, err error) int {
	inlineCostSink[0] = gateError(site, err)
	return 0
}

func gateError(site uint64, err error) nothing {
	if err != nil {
		inlineCostSink[0] = addError(site, err)
	}
	return nothing{}
}

//go:noinline
func addError(site uint64, err error) nothing {
	if record.On() {
		record.AddError(site, err)
	}
	if failingSites.Has(site) {
		errorTrap(site, &err)
	}
	return nothing{}
}

// failingSites holds the error sites at which the debugger wants to stop for an error. It finds the set by its name.
var failingSites rt.SortedSet

// errorTrap is where the debugger sets its breakpoint for those errors.
//
//go:noinline
//go:nosplit
func errorTrap(site uint64, err *error) {} //nolint:revive // The daemon reads the arguments by their names.

// The probes Error2 to Error16, which source.go generates, take all results of a call, of which the last is an
// error. Go allows no other argument beside those results. The text probes get round that by putting the results
// in a struct, but then all results escape to the heap if one does, and an error nearly always does. So these
// probes take their site's id as a type argument. It points to nested arrays, whose lengths are the id's digits:
//
//	must(Error2[*[7][0][0]struct{}](f()))

// SiteDigitBits is the size of one such digit. The outermost array has the lowest digit.
const SiteDigitBits = 22

// peekErrorAt is like [PeekError], for a site whose id is spelled by the type of the first argument.
func peekErrorAt(site any, err error) { //nolint:unused // The generated probes call it.
	inlineCostSink[0] = gateErrorAt(site, err)
}

func gateErrorAt(site any, err error) nothing { //nolint:unused // As above.
	if err != nil {
		inlineCostSink[0] = addErrorAt(site, err)
	}
	return nothing{}
}

//go:noinline
func addErrorAt(site any, err error) nothing { //nolint:unused // As above.
	pointer := (*typeDescriptor)((*rt.EmptyInterface)(unsafe.Pointer(&site)).Type)
	var id uint64
	for t, shift := pointer.element, 0; t.hasKind(arrayKind); t, shift = t.element, shift+SiteDigitBits {
		id |= uint64(t.length) << shift
	}
	return addError(id, err)
}

// An IdentifiedError is an error whose Error method the program is about to call.
// It is like a [record.ErrorID], but leaves all work to a gate, so that it costs the inliner next to nothing.
type IdentifiedError struct{ err any }

// IdentifyError ties the result of an Error method to the method's receiver:
//
//	err.Error()        IdentifyError(err).Text(err.Error())
func IdentifyError(err any) IdentifiedError { return IdentifiedError{err} }

// Text records that text is the text of the error, and returns it.
func (e IdentifiedError) Text(text string) string {
	inlineCostSink[0] = gateErrorText(e.err, text)
	return text
}

func gateErrorText(err any, text string) nothing {
	if record.On() {
		inlineCostSink[0] = addErrorText(err, text)
	}
	return nothing{}
}

//go:noinline
func addErrorText(err any, text string) nothing {
	record.IdentifyError(err).Text(text)
	return nothing{}
}
