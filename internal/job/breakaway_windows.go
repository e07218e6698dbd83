package job

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// BreakawayFlag returns the creation flag with which a daemon leaves the job of this process, so that it outlives that job.
// An SSH session has such a job, for example. It returns zero unless the job allows that, since the flag would then make the start fail.
func BreakawayFlag() uint32 {
	const ownJob = 0
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	err := windows.QueryInformationJobObject(ownJob, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)), nil)
	if err != nil || limits.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK == 0 {
		return 0
	}
	return windows.CREATE_BREAKAWAY_FROM_JOB
}
