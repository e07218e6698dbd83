//go:build ignore

// This file is added to the runtime on Linux and macOS. The runtime is initialised
// apart from all other packages and before them, so their order stays as it was.

package runtime

import (
	"unsafe"

	rtsearch_agent "runtime.rtsearch/agent"
)

func init() {
	path := gogetenv(rtsearch_agent.TraceVariable)
	if path == "" || isSecureMode() || len(argslice) == 0 {
		return
	}
	const readWrite, readable, writable, shared = 2, 1, 2, 1 // on both systems
	fd := open(unsafe.StringData(path+"\x00"), readWrite, 0)
	if fd < 0 {
		return // the trace is over
	}
	defer closefd(fd)
	var magic [len(rtsearch_agent.ArenaMagic)]byte
	if read(fd, noescape(unsafe.Pointer(&magic)), int32(len(magic))); string(magic[:]) != rtsearch_agent.ArenaMagic {
		return
	}
	arena, errno := mmap(nil, unsafe.Sizeof(rtsearch_agent.Arena{}), readable|writable, shared, fd, 0)
	const patience = 30e9 // a tracer that was killed never answers
	for start := nanotime(); errno == 0 && !rtsearch_agent.Join((*rtsearch_agent.Arena)(arena), argslice[0]) && nanotime()-start < patience; {
		usleep(500)
	}
}
