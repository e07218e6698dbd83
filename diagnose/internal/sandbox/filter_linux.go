//go:build amd64 || arm64

package sandbox

// This file compiles the table [systemCalls] to a seccomp filter, and installs the filter.

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// filterProgram returns the BPF program that chooses which system calls are stopped for the supervisor.
// If stopReads is set, the program also stops the calls that have to be sent to an overlay.
func filterProgram(stopReads bool) []bpf.Instruction {
	const numberOffset, archOffset, argsOffset = 0, 4, 16 // in the kernel's struct seccomp_data
	allow := bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}
	stop := bpf.RetConstant{Val: unix.SECCOMP_RET_USER_NOTIF}
	program := []bpf.Instruction{
		bpf.LoadAbsolute{Off: archOffset, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: nativeArch, SkipTrue: 1},
		allow, // another architecture numbers its calls differently
		bpf.LoadAbsolute{Off: numberOffset, Size: 4},
	}
	for _, number := range slices.Sorted(maps.Keys(systemCalls)) {
		var body []bpf.Instruction
		switch call := systemCalls[number]; {
		case call.mayRead && stopReads:
			body = []bpf.Instruction{stop}
		case call.onlyForOverlay:
			continue
		case number == unix.SYS_SETPGID:
			body = []bpf.Instruction{
				bpf.LoadAbsolute{Off: argsOffset + 8 + 4, Size: 4}, // the upper half of the second argument
				bpf.JumpIf{Cond: bpf.JumpEqual, Val: ownSetpgidMark, SkipFalse: 1},
				allow,
				stop,
			}
		case call.stopMask != 0:
			body = []bpf.Instruction{
				bpf.LoadAbsolute{Off: uint32(argsOffset + 8*call.maskedArg), Size: 4},
				bpf.JumpIf{Cond: bpf.JumpBitsSet, Val: call.stopMask, SkipTrue: 1},
				allow,
				stop,
			}
		default:
			body = []bpf.Instruction{stop}
		}
		program = append(program, bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(number), SkipFalse: uint8(len(body))})
		program = append(program, body...)
	}
	return append(program, allow)
}

// installFilter installs the filter on the calling thread, and returns the descriptor of its listener.
func installFilter(stopReads bool) (listener int, _ error) {
	instructions, err := bpf.Assemble(filterProgram(stopReads))
	if err != nil {
		return -1, err
	}
	// TSYNC_ESRCH has no effect here. It makes the call fail on a kernel that is too old to
	// let a stopped call go on.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW |
		unix.SECCOMP_FILTER_FLAG_TSYNC_ESRCH
	listener, err = setSeccompFilter(instructions, flags|unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	if errors.Is(err, unix.EINVAL) { // before Linux 5.19, a signal can interrupt a call that is being decided
		return setSeccompFilter(instructions, flags)
	}
	return listener, err
}

// setSeccompFilter calls seccomp(2) with SECCOMP_SET_MODE_FILTER.
func setSeccompFilter(instructions []bpf.RawInstruction, flags uintptr) (listener int, _ error) {
	program := unix.SockFprog{
		Len:    uint16(len(instructions)),
		Filter: (*unix.SockFilter)(unsafe.Pointer(&instructions[0])),
	}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return -1, errno
	}
	return int(fd), nil
}

// encodedFilter returns the filter for a program that installs it by itself, as the reply to [protocol.Filter]:
// the number of seccomp(2) in two bytes, and then the instructions.
func encodedFilter() string {
	instructions, err := bpf.Assemble(filterProgram(false))
	if err != nil {
		return ""
	}
	reply := binary.LittleEndian.AppendUint16(nil, unix.SYS_SECCOMP)
	reply, _ = binary.Append(reply, binary.NativeEndian, instructions) // values of a fixed size give no error
	return string(reply)
}
