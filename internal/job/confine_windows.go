package job

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// ForbidBreakaway keeps all descendants in the job. A child that asks for a breakaway leaves only the jobs
// that were made after this one. If there is no such job, the child cannot be started.
func (j *Job) ForbidBreakaway() {
	j.mu.Lock()
	defer j.mu.Unlock()
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(j.handle, windows.JobObjectExtendedLimitInformation, // This fails only if the job is closed.
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
}
