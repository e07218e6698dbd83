package recording

import (
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/std"
)

// connectionHooks record what code in scope reads from connections, and the datagrams that are sent.
var connectionHooks = slices.Concat(
	[]spec.Hook{
		{Package: "net", Func: "(fd *netFD) Read(p) (n)", At: spec.FinalReturn, Do: addReceived("p", "n")},
		{Package: "crypto/tls", Func: "(c *Conn) Read(b)", At: spec.BeforeEach("return n,"), Do: addReceived("b", "n")},
	},
	std.DatagramReads(addReceived("p", "n")),
	std.DatagramWrites(AddMessage("<a datagram>", view("p"))),
)

func addReceived(buffer, n string) spec.Action {
	return whileRecording(spec.Call(agent.RecordReceived, buffer, n))
}

// AddInput returns an action that records a text which has come into the program.
// The name says where from, in angle brackets.
func AddInput(name, text string) spec.Action {
	return whileRecording(spec.Call(record.AddText, record.Received, description(name), text))
}

// AddColumns returns an action that records a row of a database, given as a slice of its columns.
func AddColumns(columns string) spec.Action {
	return whileRecording("for i, column := range " + columns + " { " + spec.Call(record.AddColumn, "i", "column") + " }")
}

// AddResponse returns an action that records the next piece of the HTTP response that a pointer stands for.
func AddResponse(pointer, text string) spec.Action {
	return addWritten(pointer, description(record.Response), text)
}

// AddCostlyInput is like [AddInput] for a text that has to be copied together. It does so only while its place is within its limit.
func AddCostlyInput(name, text string) spec.Action {
	return AddInput(name, text).And(spec.Call(record.CallDue))
}
