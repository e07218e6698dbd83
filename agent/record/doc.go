// Package record writes the record of a run: the texts that the program has made, read and written, each with
// its stack. 'rtsearch where' answers from the record, outside the program and perhaps long after it has ended.
//
// The record is a [File] that all processes of the run have mapped, so it outlasts a crash and needs no debugger.
// A process joins it at start-up if the environment names one (join.go). Probes and hooks then add entries
// (probe.go and hook.go). Each entry is complete in itself, and has one of the kinds in entry.go.
//
// Two rules bound the cost. A place in the program that makes values very often gets only some of them
// recorded (limit.go). And the file has several logs, so that a flood overwrites only the entries of
// other floods (log.go). What the program writes out is exempt from the first rule.
//
// Nothing in this package allocates, waits, or calls a method of the program. The hooks on SQL and on the
// requests of an HTTP client allocate the text that they pass to it.
//
// This package is part of rtsearch's implementation, and not for import by other modules.
package record
