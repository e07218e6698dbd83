package agent

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// This file has the probes of fields. They look for the text inside a struct, a slice or a map that crosses the
// edge of the scope; walk.go says how. Package fieldsite of the rewriter shows where each probe is inserted.

// Fields probes a value that leaves the scope, or that is passed to a handler.
func Fields[T any](site uint64, v T) T {
	peekValue(site, matcher.ExistingString, (*T)(nil), unsafe.Pointer(&v))
	return v
}

// PeekFields is the peeking form of [Fields].
func PeekFields[T any](site uint64, v T) int {
	peekValue(site, matcher.ExistingString, (*T)(nil), unsafe.Pointer(&v))
	return 0
}

// NewFields is like [Fields], for a value that a library has just made or filled.
func NewFields[T any](site uint64, v T) T {
	peekValue(site, matcher.ExternalResult, (*T)(nil), unsafe.Pointer(&v))
	return v
}

// PeekNewFields is the peeking form of [NewFields].
func PeekNewFields[T any](site uint64, v T) int {
	peekValue(site, matcher.ExternalResult, (*T)(nil), unsafe.Pointer(&v))
	return 0
}

// A Pair holds the two results of a call.
type Pair[T, U any] struct {
	first  T
	second U
}

// PairOf lets a probe see the first of two results:
//
//	return load()        return PairOf(load()).NewFields(7)
func PairOf[T, U any](first T, second U) Pair[T, U] { return Pair[T, U]{first, second} }

// NewFields applies [NewFields] to the first result, and returns both.
func (p Pair[T, U]) NewFields(site uint64) (T, U) {
	peekValue(site, matcher.ExternalResult, (*T)(nil), unsafe.Pointer(&p.first))
	return p.first, p.second
}

// Fields applies [Fields] to the first result, and returns both.
func (p Pair[T, U]) Fields(site uint64) (T, U) {
	peekValue(site, matcher.ExistingString, (*T)(nil), unsafe.Pointer(&p.first))
	return p.first, p.second
}

// A Target remembers a pointer or a map during a call that may fill it. It is a variable on the caller's stack.
type Target struct{ value any }

// KeepTarget notes v in t, and returns v.
func KeepTarget[T any](t *Target, v T) T {
	keepTarget(t, v)
	return v
}

// ProbeTarget is like [KeepTarget], for a call that may just as well read v. It probes v as
// [Fields] does, and keeps v only if that finds nothing. So a later match shows that the call has stored the text.
func ProbeTarget[T any](site uint64, t *Target, v T) T {
	probeTarget(site, t, v)
	return v
}

// PeekTarget applies [PeekNewFields] to the value that t has kept, if it has kept one.
func PeekTarget(site uint64, t *Target) int {
	inlineCostSink[0] = gateKept(site, t)
	return 0
}

// These functions stand between the generic probes and their gates; see [inlineCostSink].

// peekValue probes the value at an address. The argument pointerType is a nil pointer to the value's type.
func peekValue(site uint64, from matcher.Source, pointerType any, at unsafe.Pointer) {
	inlineCostSink[0] = gateFields(site, from, pointerType, at)
}

func keepTarget(t *Target, v any) { inlineCostSink[0] = gateKeep(t, v) }

func probeTarget(site uint64, t *Target, v any) { inlineCostSink[0] = gateTarget(site, t, v) }

func gateFields(site uint64, from matcher.Source, pointerType any, at unsafe.Pointer) nothing {
	if state.Search != 0 {
		inlineCostSink[0] = scanValue(site, from, pointerType, at)
	}
	return nothing{}
}

func gateKeep(t *Target, v any) nothing {
	if state.Search != 0 {
		inlineCostSink[0] = t.keep(v)
	}
	return nothing{}
}

func gateTarget(site uint64, t *Target, v any) nothing {
	if state.Search != 0 {
		inlineCostSink[0] = scanAndKeep(site, t, v)
	}
	return nothing{}
}

func gateKept(site uint64, t *Target) nothing {
	if t.value != nil {
		inlineCostSink[0] = scanKept(site, t)
	}
	return nothing{}
}

//go:noinline
func scanValue(site uint64, from matcher.Source, pointerType any, at unsafe.Pointer) nothing {
	pointer := (*typeDescriptor)((*rt.EmptyInterface)(unsafe.Pointer(rt.Hide(&pointerType))).Type)
	scanFields(site, from, pointer.element, *rt.Hide(&at))
	return nothing{}
}

// keep stores v in t, if v is a pointer or a map. An interface holds
// any other value as a copy, which the call cannot fill and which may not outlive the probe.
//
//go:noinline
func (t *Target) keep(v any) nothing {
	hidden := rt.Hide(&v)
	held := (*typeDescriptor)((*rt.EmptyInterface)(unsafe.Pointer(hidden)).Type)
	if held.hasKind(pointerKind) || held.hasKind(mapKind) {
		t.value = *hidden
	}
	return nothing{}
}

//go:noinline
func scanAndKeep(site uint64, t *Target, v any) nothing {
	found := scanInterface(site, matcher.ExistingString, rt.Hide(&v))
	if !found {
		t.keep(v)
	}
	return nothing{}
}

//go:noinline
func scanKept(site uint64, t *Target) nothing {
	scanInterface(site, matcher.ExternalResult, &rt.Hide(t).value)
	t.value = nil
	return nothing{}
}

// scanInterface is [scanFields] for the value that an interface holds.
func scanInterface(site uint64, from matcher.Source, v *any) (found bool) {
	var pointerType any = (*any)(nil)
	pointer := (*typeDescriptor)((*rt.EmptyInterface)(unsafe.Pointer(&pointerType)).Type)
	return scanFields(site, from, pointer.element, unsafe.Pointer(v))
}
