//go:build ignore

// This file is added to the runtime on Linux. If the process descends from a program that rtsearch
// searches, it connects to that rtsearch before any other package is initialised, and waits until the
// connection is closed. By then rtsearch has attached to the process, has declined to, or has died.

package runtime

import (
	"unsafe"

	rtsearch_agent "runtime.rtsearch/agent"
	rtsearch_rt "runtime.rtsearch/agent/rt"
)

// rtsearch_syscall makes a system call. A hook sets it.
var rtsearch_syscall func(number, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2, errno uintptr)

func init() {
	if rtsearch_agent.Debugged() || isSecureMode() || rtsearch_syscall == nil || GOARCH != "amd64" && GOARCH != "arm64" {
		return
	}
	if key := gogetenv(rtsearch_agent.AnnounceVariable); key != "" && rtsearch_announce(key) {
		return
	}
	// The variable is missing if a parent has cleared the environment, or if rtsearch has attached to the program.
	// Only a traced ancestor can have a socket, so a program that runs on its own opens none.
	for pid, _ := rtsearch_readStatus("self"); pid != "" && pid != "0"; {
		parent, traced := rtsearch_readStatus(pid)
		if traced && rtsearch_announce(pid) {
			return
		}
		pid = parent
	}
}

// rtsearch_readStatus returns the id of a process's parent, and whether
// a debugger traces the process. The id is empty if the process cannot be read.
func rtsearch_readStatus(pid string) (parent string, traced bool) {
	fd := open(unsafe.StringData("/proc/"+pid+"/status\x00"), _O_RDONLY|_O_CLOEXEC, 0)
	if fd < 0 {
		return "", false
	}
	defer closefd(fd)
	var start [512]byte
	n := read(fd, noescape(unsafe.Pointer(&start)), int32(len(start)))
	status := string(start[:max(n, 0)])
	return rtsearch_statusField(status, "\nPPid:\t"), rtsearch_statusField(status, "\nTracerPid:\t") != "0"
}

// rtsearch_statusField returns the rest of the line after a label, or "" if there is no such line.
func rtsearch_statusField(status, label string) string {
	i := rtsearch_rt.Index(status, label)
	if i < 0 {
		return ""
	}
	rest := status[i+len(label):]
	return rest[:max(0, rtsearch_rt.IndexByte(rest, '\n'))]
}

// rtsearch_announce connects to the socket whose name ends in key, and waits
// until the other side closes the connection. It reports whether rtsearch was there.
func rtsearch_announce(key string) bool {
	const (
		afUnix, sockStream    = 1, 1
		solSocket, soPeercred = 1, 17
		msgNoSignal           = 0x4000
		prSetPtracer          = 0x59616d61
	)
	sysSendto, sysGetsockopt, sysGeteuid, sysPrctl := uintptr(44), uintptr(55), uintptr(107), uintptr(157)
	if GOARCH == "arm64" {
		sysSendto, sysGetsockopt, sysGeteuid, sysPrctl = 206, 209, 175, 167
	}

	fd := socket(afUnix, sockStream|_O_CLOEXEC, 0)
	if fd < 0 {
		return false
	}
	defer closefd(fd)
	address := struct {
		family uint16
		path   [108]byte
	}{family: afUnix}
	size := int(unsafe.Sizeof(address.family)) + copy(address.path[:], "\x00"+rtsearch_agent.AnnouncePrefix+key)
	if connect(fd, noescape(unsafe.Pointer(&address)), int32(size)) < 0 {
		return false
	}

	// Any user can listen on an abstract socket. One who may not debug this process must not hold it up either.
	peer := &rtsearch_peer
	peer.size = uint32(unsafe.Offsetof(peer.size))
	_, _, errno := rtsearch_syscall(sysGetsockopt, uintptr(fd), solSocket, soPeercred,
		uintptr(unsafe.Pointer(peer)), uintptr(unsafe.Pointer(&peer.size)), 0)
	user, _, _ := rtsearch_syscall(sysGeteuid, 0, 0, 0, 0, 0, 0)
	if errno != 0 || peer.uid != 0 && peer.uid != uint32(user) {
		return false
	}

	// Where kernel.yama.ptrace_scope is 1, rtsearch may attach only to its descendants, and a process whose parent has
	// exited is no longer one. So the process gives its consent for as long as it waits, and sends one byte to say so.
	rtsearch_syscall(sysPrctl, prSetPtracer, uintptr(peer.pid), 0, 0, 0, 0)
	defer rtsearch_syscall(sysPrctl, prSetPtracer, 0, 0, 0, 0, 0)
	rtsearch_syscall(sysSendto, uintptr(fd), uintptr(unsafe.Pointer(peer)), 1, msgNoSignal, 0, 0)
	var unused byte
	for read(fd, noescape(unsafe.Pointer(&unused)), 1) == -_EINTR {
	}
	return true
}

// rtsearch_peer is Linux's struct ucred, followed by its size. The system call gets
// its address as a number, so it must not lie on a stack, which can move.
var rtsearch_peer struct{ pid, uid, gid, size uint32 }
