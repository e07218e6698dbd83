//go:build ignore

// This file is added to the runtime on Windows. It gets the arguments, the environment and the time from the system.
// The runtime itself has no arguments there, garbles some characters of the environment, and reads a coarse clock.

package runtime

import (
	"unsafe"

	rtsearch_rt "runtime.rtsearch/agent/rt"
)

//go:cgo_import_dynamic runtime.rtsearch_GetCommandLineW GetCommandLineW%0 "kernel32.dll"
//go:cgo_import_dynamic runtime.rtsearch_GetEnvironmentVariableW GetEnvironmentVariableW%3 "kernel32.dll"
//go:cgo_import_dynamic runtime.rtsearch_GetSystemTimePreciseAsFileTime GetSystemTimePreciseAsFileTime%1 "kernel32.dll"
//go:cgo_import_dynamic runtime.rtsearch_MultiByteToWideChar MultiByteToWideChar%6 "kernel32.dll"
//go:cgo_import_dynamic runtime.rtsearch_WideCharToMultiByte WideCharToMultiByte%8 "kernel32.dll"

var (
	rtsearch_GetCommandLineW, rtsearch_GetEnvironmentVariableW, rtsearch_GetSystemTimePreciseAsFileTime stdFunction
	rtsearch_MultiByteToWideChar, rtsearch_WideCharToMultiByte                                          stdFunction
)

// rtsearch_stdcall calls a function of Windows. A hook sets it, because the runtime's own way differs between releases.
var rtsearch_stdcall func(function stdFunction, a0, a1, a2, a3, a4, a5, a6, a7 uintptr) uintptr

// rtsearch_call calls a function of Windows with up to eight arguments. The caller
// must be on the system stack, so that no address among the arguments can change.
func rtsearch_call(function stdFunction, args ...uintptr) uintptr {
	var a [8]uintptr // a function ignores the arguments that it does not have
	copy(a[:], args)
	return rtsearch_stdcall(function, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7])
}

// rtsearch_utf8 is the code page of UTF-8.
const rtsearch_utf8 = 65001

// rtsearch_arguments returns the program's arguments. There is always at least one.
func rtsearch_arguments() []string {
	var wide, size uintptr
	convert := func(to []byte) {
		const untilZero = ^uintptr(0)
		systemstack(func() {
			wide = rtsearch_call(rtsearch_GetCommandLineW)
			size = uintptr(uint32(rtsearch_call(rtsearch_WideCharToMultiByte,
				rtsearch_utf8, 0, wide, untilZero, uintptr(unsafe.Pointer(unsafe.SliceData(to))), uintptr(len(to)), 0, 0)))
		})
	}
	convert(nil)
	line := make([]byte, size)
	convert(line)
	withoutZero := line[:max(size, 1)-1]
	if args := rtsearch_rt.SplitCommandLine(rtsearch_rt.View(withoutZero)); len(args) > 0 {
		return args
	}
	return []string{""}
}

// rtsearch_toWide returns s in UTF-16, followed by at least one zero.
func rtsearch_toWide(s string) []uint16 {
	wide := make([]uint16, len(s)+1)
	systemstack(func() {
		rtsearch_call(rtsearch_MultiByteToWideChar, rtsearch_utf8, 0,
			uintptr(unsafe.Pointer(unsafe.StringData(s))), uintptr(len(s)), uintptr(unsafe.Pointer(&wide[0])), uintptr(len(s)))
	})
	return wide
}

// rtsearch_getenvWide returns the value of an environment variable in UTF-16, followed by at least one zero.
func rtsearch_getenvWide(variable string) []uint16 {
	name := rtsearch_toWide(variable)
	value := make([]uint16, len(gogetenv(variable))+1) // no character has more words than bytes
	systemstack(func() {
		rtsearch_call(rtsearch_GetEnvironmentVariableW, uintptr(unsafe.Pointer(&name[0])), uintptr(unsafe.Pointer(&value[0])), uintptr(len(value)))
	})
	return value
}

// rtsearch_readClock returns the nanoseconds since 1970, to within a microsecond. The runtime's clocks advance
// only 64 times a second, which cannot order what two programs do during one request.
func rtsearch_readClock() int64 {
	const ticksUntil1970 = 116444736000000000 // Windows counts ticks of 100 ns since 1601
	var ticks int64
	systemstack(func() { rtsearch_call(rtsearch_GetSystemTimePreciseAsFileTime, uintptr(unsafe.Pointer(&ticks))) })
	return (ticks - ticksUntil1970) * 100
}
