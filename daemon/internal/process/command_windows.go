package process

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// CommandLine returns the arguments of a process, starting with its name. It returns nil if they cannot be read.
func CommandLine(pid int) []string {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_INFORMATION|windows.PROCESS_VM_READ, false, uint32(pid))
	if err != nil {
		return nil
	}
	defer windows.CloseHandle(process)
	// The structs of package windows would hold the other process's addresses as pointers, which the garbage collector follows.
	var basics struct {
		_, environmentBlock uintptr
		_                   [4]uintptr
	}
	err = windows.NtQueryInformationProcess(process, windows.ProcessBasicInformation, unsafe.Pointer(&basics), uint32(unsafe.Sizeof(basics)), nil)
	read := func(address uintptr, to unsafe.Pointer, size uintptr) {
		if err == nil {
			err = windows.ReadProcessMemory(process, address, (*byte)(to), size, nil)
		}
	}
	var parameters uintptr
	read(basics.environmentBlock+unsafe.Offsetof(windows.PEB{}.ProcessParameters), unsafe.Pointer(&parameters), unsafe.Sizeof(parameters))
	var line struct { // a UNICODE_STRING
		size    uint16
		address uintptr
	}
	read(parameters+unsafe.Offsetof(windows.RTL_USER_PROCESS_PARAMETERS{}.CommandLine), unsafe.Pointer(&line), unsafe.Sizeof(line))
	text := make([]uint16, line.size/2+1)
	read(line.address, unsafe.Pointer(&text[0]), uintptr(line.size))
	if err != nil {
		return nil
	}
	arguments, _ := windows.DecomposeCommandLine(windows.UTF16ToString(text))
	return arguments
}
