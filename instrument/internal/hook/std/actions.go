package std

// The functions in this file take and return Go source. An argument called text is an expression
// of type string, and an argument called stream is an expression of type agent.Stream.
//
// Each action calls the agent directly, and never through an added file, because the
// agent takes the frame that calls it for the hooked function.

import (
	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
)

// whileSearching returns an action that runs code only during a search. At other times it costs one comparison.
func whileSearching(code string) spec.Action {
	return spec.Action{If: spec.Call(agent.Searching), Code: code}
}

// view returns a byte slice as a text, without a copy.
// Like [streamOf], it spells out its call, because spec.Call cannot take a generic function.
func view(bytes string) string { return "agent.View(" + bytes + ")" }

// streamOf returns the stream of the object that a pointer points to.
// The agent joins the pieces of one stream, so that a match can span several writes or reads.
func streamOf(pointer string) string { return "agent.StreamOf(" + pointer + ")" }

// noStream is the stream of pieces that come in no order, as in WriteAt, and so must not be joined.
const noStream = "agent.NoStream"

// showWhole shows a complete text. The role decides when a match counts.
func showWhole(role agent.Hook, text string) spec.Action {
	return whileSearching(spec.Call(agent.Hook.Whole, role, text))
}

// showWrite shows the next piece of a stream that is being written.
func showWrite(stream, text string) spec.Action { return whileSearching(writeCall(stream, text)) }

// writeCall returns the call that [showWrite] makes, for an action that makes several such calls.
func writeCall(stream, text string) string {
	return spec.Call(agent.Hook.Piece, agent.Writes, stream, text)
}

// showRead shows the bytes that a Read method has put into buffer. It goes with the place [spec.Results].
// It needs no condition, because [agent.Read.Done] tests whether a search is on.
func showRead(role agent.Hook, stream, buffer string) spec.Action {
	return spec.Action{Code: spec.Call(agent.Hook.Read, role, stream, buffer) + ".Done"}
}

// showAppend shows a text that is about to be appended to held, which is a byte slice.
func showAppend(held, text string) spec.Action {
	return whileSearching(spec.Call(agent.Hook.Grow, agent.Makes, view(held), text))
}

// showAppendByte is like [showAppend] for a single byte.
func showAppendByte(held, c string) spec.Action {
	return whileSearching(spec.Call(agent.Hook.GrowByte, agent.Makes, held, c))
}

// endStream tells the agent that the next piece of a stream does not continue the earlier pieces.
func endStream(stream string) spec.Action { return whileSearching(spec.Call(agent.Stream.End, stream)) }

// declineKernelCopy makes a function report, with the given results, that the kernel cannot copy the data.
// No hook could see such a copy. The caller falls back to reads and writes, as it does on other systems.
func declineKernelCopy(results string) spec.Action { return whileSearching("return " + results) }

// These actions use the names that their rows in text.go give to receivers and parameters.
var (
	// showFormatted shows the output of a printer of package fmt.
	showFormatted = showWhole(agent.Makes, view("p.buf"))

	// noteOperand tells the agent, once a printer has printed an operand, which part of the output that was.
	noteOperand = whileSearching("defer " + spec.Call(agent.Operand, "arg", "(*[]byte)(&p.buf)", "len(p.buf)"))

	// showResponse shows a piece of an HTTP response. The method gets either bytes or a string, and the other is empty.
	showResponse = whileSearching(writeCall(streamOf("w"), view("dataB")) + "; " + writeCall(streamOf("w"), "dataS"))

	// showHeader shows an HTTP header as it will be sent.
	showHeader = whileSearching(spec.Call(agent.Hook.Field, agent.Makes, "CanonicalMIMEHeaderKey(key)", "value"))

	// showBuffers shows each slice of a net.Buffers.
	showBuffers = whileSearching("for _, b := range *buffers { " + writeCall(streamOf("fd"), view("b")) + " }")

	// showSentFile shows the part of a file that the kernel has sent, when the function returns.
	showSentFile = whileSearching("defer " +
		spec.Call(agent.Hook.Sent, agent.Writes, streamOf("c"), "rtsearch_withoutLimit(r)", "&written"))

	// showRow shows each column of the current row of a query.
	showRow = whileSearching("for _, v := range rs.lastcols { " + spec.Call(agent.Hook.Value, agent.Reads, "v") + " }")

	// noteFlush keeps the hooks below a bufio.Writer from reporting a match in its buffer a second time.
	noteFlush = whileSearching(spec.Call(agent.Stream.Flush, bufioStream, "len(b.buf)"))

	// noteRepeat does the same for a function that passes on only text which other hooks have seen.
	noteRepeat = whileSearching(spec.Call(agent.Repeat))
)
