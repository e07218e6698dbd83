package std

import (
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
)

// connections shows the search what is read from connections, and the datagrams that are sent and received.
// It must come after the table text, so that a write is searched before it releases the match of an earlier read.
var connections = spec.Table{
	Hooks: slices.Concat(
		[]spec.Hook{
			{Package: "net", Func: "(fd *netFD) Read(p) (n)", At: spec.FinalReturn, Do: showReceived(streamOf("fd"), "p", "n")},
			{Package: "net", Func: "(fd *netFD) Write()", Do: release(streamOf("fd"))},
			{Package: "net", Func: "(fd *netFD) writeBuffers()", Do: release(streamOf("fd"))},
			{Package: "net", Func: "(fd *netFD) Close()", Do: release(streamOf("fd"))},

			{Package: "crypto/tls", Func: "(c *Conn) Read(b)", At: spec.BeforeEach("return n,"), Do: showReceived(streamOf("c"), "b", "n")},
			{Package: "crypto/tls", Func: "(c *Conn) Write()", Do: release(streamOf("c"))},
			{Package: "crypto/tls", Func: "(c *Conn) Close()", Do: release(streamOf("c"))},
		},
		DatagramReads(whileSearching(spec.Call(agent.Hook.Message, agent.Reads, streamOf("fd"), "p", "n"))),
		DatagramWrites(showWrite(noStream, view("p"))),
		DatagramWrites(release(streamOf("fd"))),
	),
}

// showReceived shows the first n bytes of buffer, which have been read from a connection.
func showReceived(connection, buffer, n string) spec.Action {
	return whileSearching(spec.Call(agent.Hook.Received, agent.Reads, connection, buffer, n))
}

// release reports a match in an earlier read from a connection, if that match is still the only one.
func release(connection string) spec.Action {
	return whileSearching(spec.Call(agent.Hook.Release, agent.ReadEarlier, connection))
}

// DatagramReads returns a hook on each method that receives a datagram. The action can use fd, the buffer p and the count n.
func DatagramReads(do spec.Action) (hooks []spec.Hook) {
	for _, method := range []string{"readFrom", "readFromInet4", "readFromInet6", "readMsg", "readMsgInet4", "readMsgInet6"} {
		hooks = append(hooks, spec.Hook{Package: "net", Func: "(fd *netFD) " + method + "(p) (n)", At: spec.FinalReturn, Do: do})
	}
	return hooks
}

// DatagramWrites returns a hook on each method that sends a datagram. The action can use fd and the bytes p.
func DatagramWrites(do spec.Action) (hooks []spec.Hook) {
	for _, method := range []string{"writeTo", "writeToInet4", "writeToInet6", "writeMsg", "writeMsgInet4", "writeMsgInet6"} {
		hooks = append(hooks, spec.Hook{Package: "net", Func: "(fd *netFD) " + method + "(p)", Do: do})
	}
	return hooks
}
