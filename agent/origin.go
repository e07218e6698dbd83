package agent

import (
	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/record"
)

// This file has the probes of origins, which are the sites where a value is made or enters the scope. Each is
// like the probe whose name it has after "Record", and also adds its value to the record of the run. They are
// functions of their own so that all other sites pay nothing for the record, even in code that is not optimised.
//
// A probe records before it searches, so that a program which pauses at a match has the text in its record.

// RecordString is like [String].
func RecordString(site uint64, s string) string {
	inlineCostSink[0] = gateValue(record.Due(site), site, s)
	inlineCostSink[0] = gateText(site, matcher.ExistingString, s)
	return s
}

// RecordNamed is like [Named].
func RecordNamed[S ~string](site uint64, s S) S { return S(RecordString(site, string(s))) }

// RecordAliased is like [Aliased].
func RecordAliased[S ~string](site uint64, from matcher.Source, s S) S {
	RecordPeekText(site, from, string(s))
	return s
}

// RecordOnce is like [Once].
func RecordOnce(site uint64, stamp *NoMatchStamp, s string) string {
	inlineCostSink[0] = gateValue(record.Due(site), site, s)
	inlineCostSink[0] = gateOnce(site, stamp, s)
	return s
}

// RecordNamedOnce is like [NamedOnce].
func RecordNamedOnce[S ~string](site uint64, stamp *NoMatchStamp, s S) S {
	return S(RecordOnce(site, stamp, string(s)))
}

// RecordBuffer is like [Buffer].
func RecordBuffer(site uint64, from matcher.Source, b []byte) []byte {
	inlineCostSink[0] = gateValue(record.Due(site), site, View(b))
	inlineCostSink[0] = gateText(site, from, View(b))
	return b
}

// RecordNamedBuffer is like [NamedBuffer].
func RecordNamedBuffer[B ~[]E, E ~byte](site uint64, from matcher.Source, b B) B {
	RecordPeekText(site, from, View(b))
	return b
}

// RecordBoxed is like [Boxed].
func RecordBoxed[T any](site uint64, v T) T {
	RecordPeekBoxed(site, v)
	return v
}

// RecordMaybe is like [Maybe].
func RecordMaybe[T any](site uint64, v T) T {
	if Searching() || record.On() {
		RecordPeekBoxed(site, v)
	}
	return v
}

// RecordPeekText is like [PeekText].
func RecordPeekText(site uint64, from matcher.Source, s string) int {
	inlineCostSink[0] = gateValue(record.Due(site), site, s)
	inlineCostSink[0] = gateText(site, from, s)
	return 0
}

// RecordPeek is like [Peek].
func RecordPeek(site uint64, parts ...string) int {
	inlineCostSink[0] = gateValueParts(record.Due(site), site, parts)
	inlineCostSink[0] = gateParts(site, parts)
	return 0
}

// RecordPeekBoxed is like [PeekBoxed].
func RecordPeekBoxed(site uint64, v any) int {
	inlineCostSink[0] = gateBoxedValue(record.Due(site), site, v)
	inlineCostSink[0] = gateBoxed(site, v)
	return 0
}

// RecordConst is like [Const].
func RecordConst(first, n uint64) int {
	inlineCostSink[0] = gateConstantValues(record.Due(first), first, n)
	inlineCostSink[0] = gateConstants(first, n)
	return 0
}

// These gates are handed the result of [record.Due]. If they called it
// themselves, they would be too large to be inlined into a very large function.

func gateValue(due bool, site uint64, s string) nothing {
	if due {
		inlineCostSink[0] = addValue(site, s)
	}
	return nothing{}
}

func gateValueParts(due bool, site uint64, parts []string) nothing {
	if due {
		inlineCostSink[0] = addValueParts(site, parts)
	}
	return nothing{}
}

func gateBoxedValue(due bool, site uint64, v any) nothing {
	if due {
		inlineCostSink[0] = addBoxedValue(site, v)
	}
	return nothing{}
}

func gateConstantValues(due bool, first, n uint64) nothing {
	if due {
		inlineCostSink[0] = addConstantValues(first, n)
	}
	return nothing{}
}

// These functions are not inlined, so that each site holds only one short call.

//go:noinline
func addValue(site uint64, s string) nothing {
	record.AddValue(site, s)
	return nothing{}
}

//go:noinline
func addValueParts(site uint64, parts []string) nothing {
	record.AddValue(site, parts...)
	return nothing{}
}

// addBoxedValue records the text in v. A value that is no text counts as an empty text,
// which uses up the site's limit too. Otherwise a site of numbers would stay due, and be slow.
//
//go:noinline
func addBoxedValue(site uint64, v any) nothing {
	text, _, _ := unbox(v)
	record.AddValue(site, text)
	return nothing{}
}

//go:noinline
func addConstantValues(first, n uint64) nothing {
	record.AddConstants(first, n)
	return nothing{}
}
