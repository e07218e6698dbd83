package debuggee

import "golang.org/x/sys/windows"

// These are the functions of Windows that package windows lacks.
var (
	kernel32 = windows.NewLazySystemDLL("kernel32.dll")

	checkRemoteDebuggerPresent = kernel32.NewProc("CheckRemoteDebuggerPresent")
	continueDebugEvent         = kernel32.NewProc("ContinueDebugEvent")
	debugActiveProcess         = kernel32.NewProc("DebugActiveProcess")
	debugActiveProcessStop     = kernel32.NewProc("DebugActiveProcessStop")
	debugBreakProcess          = kernel32.NewProc("DebugBreakProcess")
	debugSetProcessKillOnExit  = kernel32.NewProc("DebugSetProcessKillOnExit")
	flushInstructionCache      = kernel32.NewProc("FlushInstructionCache")
	getThreadContext           = kernel32.NewProc("GetThreadContext")
	setThreadContext           = kernel32.NewProc("SetThreadContext")
	suspendThread              = kernel32.NewProc("SuspendThread")
	waitForDebugEvent          = kernel32.NewProc("WaitForDebugEvent")
)

// check takes the results of calling a function that returns a BOOL, and returns the error if the function has failed.
func check(result, _ uintptr, err error) error {
	if uint32(result) == 0 {
		return err
	}
	return nil
}
