package std

// This file has the actions for the hooks of third-party libraries. Those may be written in a version
// of the language that has no generics, so the actions do without [view] and [streamOf].

import (
	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
)

// View returns a byte slice as a text, without a copy.
func View(bytes string) string { return spec.Call(rt.View, bytes) }

// StreamOf returns the stream of the object that a pointer points to.
func StreamOf(pointer string) string {
	return "agent.Stream(" + spec.Call(rt.DataAddress, pointer) + ")"
}

// Show shows a complete text. The role decides when a match counts.
func Show(role agent.Hook, text string) spec.Action { return showWhole(role, text) }

// ShowWrite shows the next piece of a stream that is being written.
func ShowWrite(stream, text string) spec.Action { return showWrite(stream, text) }

// EndStream says that the next piece of a stream does not continue the earlier pieces.
func EndStream(stream string) spec.Action { return endStream(stream) }

// ShowColumns shows a row of a database, given as a slice of byte slices.
func ShowColumns(columns string) spec.Action {
	return whileSearching("for _, column := range " + columns + " { " + spec.Call(agent.Hook.Whole, agent.Reads, View("column")) + " }")
}

// ShowMessage shows the bytes of a message that has been received. If no frame is in scope, a match waits for [Release].
func ShowMessage(connection, bytes string) spec.Action {
	return whileSearching("message := " + bytes + "; " + spec.Call(agent.Hook.Message, agent.Reads, connection, "message", "len(message)"))
}

// Release reports, when the function returns, a match that has waited since [ShowMessage], unless the search has had another.
func Release(connection string) spec.Action {
	return whileSearching("defer " + release(connection).Code)
}

// NoteFlush says that the function passes on the last size bytes of a stream, whose matches have been reported.
func NoteFlush(stream, size string) spec.Action {
	return whileSearching(spec.Call(agent.Stream.Flush, stream, size))
}

// EndCall says that the goroutine has left the program's code, so that the next match on the same line is a new one.
func EndCall() spec.Action { return whileSearching(spec.Call(agent.EndCall)) }

// NoteRepeat says that the function passes on only text which other hooks have seen.
func NoteRepeat() spec.Action { return noteRepeat }
