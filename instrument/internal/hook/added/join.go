//go:build ignore

// This file is added to the runtime on Linux and macOS. The runtime is initialised
// apart from all other packages and before them, so their order stays as it was.

package runtime

import (
	"unsafe"

	rtsearch_agent "runtime.rtsearch/agent"
)

func init() {
	if isSecureMode() || len(argslice) == 0 {
		return
	}
	if ledger := rtsearch_map(rtsearch_agent.LedgerVariable, rtsearch_agent.LedgerMagic, unsafe.Sizeof(rtsearch_agent.Ledger{})); ledger != nil {
		rtsearch_culprit = rtsearch_agent.JoinLedger((*rtsearch_agent.Ledger)(ledger))
	}
	if logbook := rtsearch_map(rtsearch_agent.LogbookVariable, rtsearch_agent.LogbookMagic, unsafe.Sizeof(rtsearch_agent.Logbook{})); logbook != nil {
		rtsearch_agent.JoinLogbook((*rtsearch_agent.Logbook)(logbook))
	}
	arena := rtsearch_map(rtsearch_agent.TraceVariable, rtsearch_agent.ArenaMagic, unsafe.Sizeof(rtsearch_agent.Arena{}))
	const patience = 30e9 // a tracer that was killed never answers
	for start := nanotime(); arena != nil && !rtsearch_agent.Join((*rtsearch_agent.Arena)(arena), argslice[0]) && nanotime()-start < patience; {
		usleep(500)
	}
}

// rtsearch_map maps the file that an environment variable names, or returns nil.
func rtsearch_map(variable, magic string, size uintptr) unsafe.Pointer {
	path := gogetenv(variable)
	if path == "" {
		return nil
	}
	const readWrite, readable, writable, shared = 2, 1, 2, 1 // on both systems
	fd := open(unsafe.StringData(path+"\x00"), readWrite, 0)
	if fd < 0 {
		return nil // the run is over
	}
	defer closefd(fd)
	var start [16]byte
	if read(fd, noescape(unsafe.Pointer(&start)), int32(len(start))); string(start[:]) != magic {
		return nil
	}
	if memory, errno := mmap(nil, size, readable|writable, shared, fd, 0); errno == 0 {
		return memory
	}
	return nil
}
