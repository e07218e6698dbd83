package job

// This file measures what the members of a job use.

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// CPUTime returns the processor time that all members have used, including the members that have ended.
// It returns zero if the job is closed.
func (j *Job) CPUTime() time.Duration {
	var accounting struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		userTime, kernelTime int64 // in units of 100 ns
		_                    [2]int64
		_                    [4]uint32
	}
	_ = j.query(windows.JobObjectBasicAccountingInformation, unsafe.Pointer(&accounting), unsafe.Sizeof(accounting))
	return time.Duration(accounting.userTime+accounting.kernelTime) * 100
}

// Memory returns the bytes of resident memory of all members together.
func (j *Job) Memory() uint64 {
	var total uint64
	for _, id := range j.Members() {
		total += workingSet(id)
	}
	return total
}

var getProcessMemoryInfo = windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")

// workingSet returns the bytes of resident memory of a process, or zero if the process has ended.
func workingSet(pid int) uint64 {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return 0
	}
	defer windows.CloseHandle(process)
	var counters struct { // PROCESS_MEMORY_COUNTERS
		_          [2]uint32
		_          uintptr
		workingSet uintptr
		_          [6]uintptr
	}
	_, _, _ = getProcessMemoryInfo.Call(uintptr(process), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))
	return uint64(counters.workingSet)
}
