package sandbox

// This file finds out from the tables of Windows whether a port of this machine has a listener, and whose the listener is.

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A socketTable is a table of sockets with their processes, for one protocol and one address family.
type socketTable struct {
	read          *windows.LazyProc
	family, class uintptr

	// These say where things are in a row, in bytes.
	rowSize, address, addressSize, port, pid int
}

var (
	ipHelper    = windows.NewLazySystemDLL("iphlpapi.dll")
	getTCPTable = ipHelper.NewProc("GetExtendedTcpTable")
	getUDPTable = ipHelper.NewProc("GetExtendedUdpTable")
)

const (
	tcpListeners = 3 // TCP_TABLE_OWNER_PID_LISTENER
	udpSockets   = 1 // UDP_TABLE_OWNER_PID
)

// socketTables has the tables of each network. Their rows are MIB_TCPROW_OWNER_PID and its three relatives.
var socketTables = map[string][]socketTable{
	"tcp": {
		{read: getTCPTable, family: windows.AF_INET, class: tcpListeners, rowSize: 24, address: 4, addressSize: 4, port: 8, pid: 20},
		{read: getTCPTable, family: windows.AF_INET6, class: tcpListeners, rowSize: 56, addressSize: 16, port: 20, pid: 52},
	},
	"udp": {
		{read: getUDPTable, family: windows.AF_INET, class: udpSockets, rowSize: 12, addressSize: 4, port: 4, pid: 8},
		{read: getUDPTable, family: windows.AF_INET6, class: udpSockets, rowSize: 28, addressSize: 16, port: 20, pid: 24},
	},
}

// listenerAt says whose server the process pid would reach at an endpoint of this machine.
// Several processes can listen there, and one that is foreign decides. The caller holds b.mu.
func (b *Box) listenerAt(pid int, to endpoint) listenerKind {
	kind := noListener
	for _, table := range socketTables[to.network] {
		rows, err := table.rows()
		if err != nil {
			return foreignListener
		}
		for row := range slices.Chunk(rows, table.rowSize) {
			ip, _ := netip.AddrFromSlice(row[table.address:][:table.addressSize])
			receives := ip.IsUnspecified() || canonical(ip) == canonical(to.Addr())
			if !receives || binary.BigEndian.Uint16(row[table.port:]) != to.Port() {
				continue
			}
			if !b.belongsToRun(pid, int(binary.LittleEndian.Uint32(row[table.pid:]))) {
				return foreignListener
			}
			kind = ownListener
		}
	}
	return kind
}

// rows returns the bytes of all rows of the table.
func (t socketTable) rows() ([]byte, error) {
	const unsorted = 0
	for size := uint32(16 << 10); ; {
		table := make([]byte, size)
		result, _, _ := t.read.Call(uintptr(unsafe.Pointer(&table[0])), uintptr(unsafe.Pointer(&size)), unsorted, t.family, t.class, 0)
		switch errno := windows.Errno(uint32(result)); errno {
		case windows.ERROR_SUCCESS:
			count := int(binary.LittleEndian.Uint32(table))
			return table[4:][:count*t.rowSize], nil
		case windows.ERROR_NOT_SUPPORTED: // the machine lacks this address family
			return nil, nil
		case windows.ERROR_INSUFFICIENT_BUFFER: // size now says how much room it takes
		default:
			return nil, errno
		}
	}
}

// isAbstractNameTaken reports false, because only Linux has abstract names for Unix sockets.
func isAbstractNameTaken(string) bool { return false }
