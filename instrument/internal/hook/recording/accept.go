package recording

import (
	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
)

// accepting records that a server has been called. An answer tells from that whether a line
// runs again with the next request, or only after a restart.
var accepting = spec.Table{
	Systems: spec.Mapping,
	Files:   []spec.File{{Package: "net", Folder: added, Name: "record_accept.go"}},
	Hooks: []spec.Hook{
		{Package: "net", Func: "(fd *netFD) accept()", At: spec.BeforeEach("return netfd, nil"), Do: addAccepted("fd")},
		{Package: "net", Func: "(c *UDPConn) readFrom()", At: spec.BeforeEach("return n,"), Do: addAccepted("c.fd").And("n > 0")},
		{Package: "net", Func: "(c *UDPConn) readFromAddrPort() (n)", At: spec.BeforeEach("return n,"), Do: addAccepted("c.fd").And("n > 0")},
	},
}

func addAccepted(fd string) spec.Action {
	return whileRecording(spec.Call(record.AddAccepted, "rtsearch_localPort("+fd+")"))
}
