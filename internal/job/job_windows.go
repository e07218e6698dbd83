package job

import (
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// KilledCode is the exit code of the members that [Job.Kill] ends. A Unix shell gives it to a process that SIGKILL has ended.
const KilledCode = 128 + 9

// A Job is a set of processes. It is safe for concurrent use. The caller must call [Job.Close] or [Job.Release].
type Job struct {
	mu     sync.Mutex
	handle windows.Handle // zero once the job is closed, which makes each call of the system fail
}

// resumeProcess resumes all threads of a process. Package exec does not keep the handle of the first thread.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// Start calls start, which is usually [exec.Cmd.Start], and returns a new job that holds the command.
// The command runs only once it is in the job, so none of its children can be missed.
func Start(cmd *exec.Cmd, start func(*exec.Cmd) error) (*Job, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED
	if err := start(cmd); err != nil {
		return nil, err
	}
	j, err := Of(cmd.Process.Pid)
	if err == nil {
		err = resume(cmd.Process.Pid)
	}
	if err != nil {
		j.Close()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, err
	}
	return j, nil
}

func resume(pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// Of returns a new job that holds a process, and the children that the process starts from now on.
func Of(pid int) (*Job, error) {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return nil, fmt.Errorf("cannot open process %d: %w", pid, err)
	}
	defer windows.CloseHandle(process)
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot make a job object: %w", err)
	}
	err = setLimits(handle, windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
	if err == nil {
		err = windows.AssignProcessToJobObject(handle, process)
	}
	if err != nil {
		_ = windows.CloseHandle(handle)
		return nil, fmt.Errorf("cannot put process %d into a job object: %w", pid, err)
	}
	return &Job{handle: handle}, nil
}

// setLimits replaces the flags of a job. It always allows a breakaway, or else a program could not start a child that asks for one.
func setLimits(handle windows.Handle, flags uint32) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = flags | windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	_, err := windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return err
}

// query fills in one class of information about the job.
func (j *Job) query(class int32, information unsafe.Pointer, size uintptr) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.handle == 0 { // The system would take zero for the job of this process.
		return windows.ERROR_INVALID_HANDLE
	}
	return windows.QueryInformationJobObject(j.handle, class, uintptr(information), uint32(size), nil)
}

// Members returns the ids of the processes in the job that have not ended.
func (j *Job) Members() []int {
	// A JOBOBJECT_BASIC_PROCESS_ID_LIST has two counts, and then the ids.
	type header struct{ assigned, listed uint32 }
	const headerWords = unsafe.Sizeof(header{}) / unsafe.Sizeof(uintptr(0))
	for room := 64; ; room *= 4 {
		list := make([]uintptr, room)
		err := j.query(windows.JobObjectBasicProcessIdList, unsafe.Pointer(&list[0]), uintptr(room)*unsafe.Sizeof(list[0]))
		if errors.Is(err, windows.ERROR_MORE_DATA) {
			continue
		}
		if err != nil {
			return nil
		}
		var ids []int
		for _, id := range list[headerWords:][:(*header)(unsafe.Pointer(&list[0])).listed] {
			ids = append(ids, int(id))
		}
		return ids
	}
}

// Kill ends all members, and waits until they are gone. Until then their files could not be removed.
// It gives up on a member after a second, since a process that is being debugged ends only when its debugger lets it.
func (j *Job) Kill() {
	var members []windows.Handle
	for _, id := range j.Members() {
		if member, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(id)); err == nil {
			members = append(members, member)
		}
	}
	j.mu.Lock()
	_ = windows.TerminateJobObject(j.handle, KilledCode) // This fails only if the job is closed.
	j.mu.Unlock()
	deadline := time.Now().Add(time.Second)
	for _, member := range members {
		_, _ = windows.WaitForSingleObject(member, uint32(max(0, time.Until(deadline).Milliseconds())))
		_ = windows.CloseHandle(member)
	}
}

// Close kills the members, and frees the job. It does nothing to a nil job, or to one that is closed or released.
func (j *Job) Close() {
	if j != nil {
		j.Kill()
		j.Release()
	}
}

// Release frees the job, and lets its members run on. It does nothing to a nil job, or to one that is closed or released.
func (j *Job) Release() {
	if j == nil {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.handle != 0 {
		_ = setLimits(j.handle, 0)
		_ = windows.CloseHandle(j.handle)
		j.handle = 0
	}
}
