//go:build unix

package debugserver

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"sync/atomic"
	"syscall"
)

// A relay passes the packets of the GDB remote protocol between Delve and debugserver. It changes only the packets that
// Delve would misread: the program's end, which is "Wxx" for an exit code and "Xxx" for a signal, and a stop after exec.
type relay struct {
	request atomic.Int32        // the first letter of the request that awaits its reply, or zero
	resumes atomic.Int64        // how often Delve has resumed the program
	code    atomic.Pointer[int] // the exit code; nil until the program has ended
}

// The first letters of the requests that matter to a relay.
const (
	resumeRequest = 'v'
	killRequest   = 'k'
	statusRequest = '?'
	binaryRead    = 'x'
)

// signalExitBase is what a shell adds to the number of a signal to make an exit code.
const signalExitBase = 128

// exitCode returns the program's exit code, and reports whether the program has ended.
func (r *relay) exitCode() (code int, ended bool) {
	if code := r.code.Load(); code != nil {
		return *code, true
	}
	return 0, false
}

// run passes packets on until the program has ended or a connection is closed. It closes both connections.
func (r *relay) run(delve, server net.Conn) {
	defer delve.Close()
	defer server.Close()
	go r.passRequests(delve, server)

	replies := bufio.NewReader(server)
	for {
		packet, err := readPacket(replies)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // debugserver has died, and macOS kills a program whose debugger dies
			r.code.Store(new(signalExitBase + int(syscall.SIGKILL)))
			return
		}
		request := r.request.Load()
		// Memory can hold any bytes, so the reply to a binary read can look like an exit.
		if code, ok := parseExit(packet); ok && request != binaryRead {
			r.code.Store(&code)
			// At any other time, Delve would take the packet for the reply to its next request.
			if request == resumeRequest || request == killRequest || request == statusRequest {
				_, _ = delve.Write(frame(fmt.Appendf(nil, "W%02x", code)))
			}
			return
		}
		if request != binaryRead {
			packet = markExec(packet)
		}
		if packet[0] == '$' {
			r.request.Store(0)
		}
		_, _ = delve.Write(packet) // passRequests notices if Delve has closed the connection.
	}
}

// passRequests passes on Delve's packets, and closes the connection to debugserver when Delve has closed its own.
func (r *relay) passRequests(delve, server net.Conn) {
	defer server.Close()
	requests := bufio.NewReader(delve)
	for {
		packet, err := readPacket(requests)
		if err != nil {
			return
		}
		if packet[0] == '$' {
			r.request.Store(int32(packet[1]))
		}
		if bytes.HasPrefix(packet, []byte("$vCont;")) {
			r.resumes.Add(1)
		}
		_, _ = server.Write(packet) // run notices if debugserver has ended.
	}
}

// readPacket reads a packet with its framing, as in "$OK#9a", or else one byte, such as an acknowledgement or an interrupt.
func readPacket(from *bufio.Reader) ([]byte, error) {
	first, err := from.ReadByte()
	if err != nil || first != '$' {
		return []byte{first}, err
	}
	body, err := from.ReadBytes('#') // Within a packet, that character is escaped.
	if err != nil {
		return nil, err
	}
	var checksum [2]byte
	_, err = io.ReadFull(from, checksum[:])
	return bytes.Join([][]byte{{first}, body, checksum[:]}, nil), err
}

// frame returns the packet that has the given body.
func frame(body []byte) []byte {
	var checksum byte
	for _, b := range body {
		checksum += b
	}
	return fmt.Appendf(nil, "$%s#%02x", body, checksum)
}

// parseExit returns the exit code in a packet such as "$W01#b8" or "$X0f;description:…", and reports whether it is such a packet.
func parseExit(packet []byte) (code int, ok bool) {
	if len(packet) < len("$W00#b7") || packet[1] != 'W' && packet[1] != 'X' {
		return 0, false
	}
	digits := packet[2:bytes.IndexAny(packet, ";#")]
	number, err := strconv.ParseUint(string(digits), 16, 8)
	if packet[1] == 'X' {
		number += signalExitBase
	}
	return int(number), err == nil
}

// softwareException is debugserver's number for the Mach exception EXC_SOFTWARE, in the place of a signal's.
const softwareException = 0x95

// markExec turns a stop after exec into an exception, at which Delve's command ends with an error.
// Delve would otherwise resume the new program, and nobody would notice. Other packets stay as they are.
func markExec(packet []byte) []byte {
	if !bytes.HasPrefix(packet, []byte("$T")) || !bytes.Contains(packet, []byte(";reason:exec;")) {
		return packet
	}
	details := packet[len("$T05") : len(packet)-len("#00")]
	return frame(fmt.Appendf(nil, "T%02x%s", softwareException, details))
}
