//go:build ignore

// This file is added to package syscall on Windows, in a build for the sandbox. It lists the functions that are checked.
//
// A handle can change its file only in the ways that were asked for when it was opened. So
// the list has the functions that open a file, take a path, or give an open file a new name.

package syscall

import (
	"runtime"

	rtsearch_sandbox "runtime.rtsearch/agent/sandbox"
)

// rtsearch_startChecks gives the runtime its guards. It ends the program if the runtime would not call them.
func rtsearch_startChecks() {
	if !rtsearch_checking {
		return
	}
	guard := func(library *LazyDLL, name string, check func(*runtime.Rtsearch_windowsCall)) {
		function := library.NewProc(name)
		if err := function.Find(); err == nil { // or else the program cannot call it either
			runtime.Rtsearch_guards = append(runtime.Rtsearch_guards, runtime.Rtsearch_guard{Function: function.Addr(), Check: check})
		}
	}
	called := false
	guard(modkernel32, "GetVersion", func(*runtime.Rtsearch_windowsCall) { called = true })
	GetVersion()
	if !called {
		println("rtsearch: the program cannot enter its sandbox: its calls of Windows are not seen")
		Exit(2)
	}
	runtime.Rtsearch_guards = nil

	type path = rtsearch_pathArgument
	const (
		read    = rtsearch_sandbox.MayOpen // with no flag but NoFollow
		create  = rtsearch_sandbox.MayCreate
		remove  = rtsearch_sandbox.MayRemove
		replace = rtsearch_sandbox.MayReplace
		change  = rtsearch_sandbox.MayChange
		failed  = 0           // the usual result of a call that fails
		invalid = ^uintptr(0) // INVALID_HANDLE_VALUE or INVALID_FILE_ATTRIBUTES
	)
	paths := rtsearch_pathGuard
	ntdll := NewLazyDLL("ntdll.dll") // every process has loaded it, so no folder is searched

	guard(modkernel32, "CreateFileW", rtsearch_checkCreateFile)
	guard(modkernel32, "ReOpenFile", rtsearch_checkReOpenFile)
	guard(ntdll, "NtCreateFile", rtsearch_checkNtCreateFile)
	guard(ntdll, "NtOpenFile", rtsearch_checkNtOpenFile)

	guard(modkernel32, "SetFileInformationByHandle", rtsearch_checkSetInformation)
	guard(ntdll, "NtSetInformationFile", rtsearch_checkNtSetInformation)
	guard(modkernel32, "SetFileTime", rtsearch_checkSetFileTime)

	guard(modkernel32, "CreateDirectoryW", paths(failed, path{0, create}))
	guard(modkernel32, "CreateDirectoryExW", paths(failed, path{1, create}))
	guard(modkernel32, "CreateSymbolicLinkW", paths(failed, path{0, create}))
	guard(modkernel32, "CreateHardLinkW", paths(failed, path{1, rtsearch_sandbox.MayLink}, path{0, create}))
	guard(modkernel32, "DeleteFileW", paths(failed, path{0, remove}))
	guard(modkernel32, "RemoveDirectoryW", paths(failed, path{0, remove}))
	guard(modkernel32, "MoveFileW", paths(failed, path{0, remove}, path{1, create}))
	guard(modkernel32, "MoveFileExW", paths(failed, path{0, remove}, path{1, replace}))
	guard(modkernel32, "MoveFileWithProgressW", paths(failed, path{0, remove}, path{1, replace}))
	guard(modkernel32, "ReplaceFileW", paths(failed, path{0, replace}, path{1, remove}, path{2, replace}))
	guard(modkernel32, "CopyFileW", rtsearch_checkCopyFile)
	guard(modkernel32, "CopyFileExW", rtsearch_checkCopyFile)
	guard(modkernel32, "SetFileAttributesW", paths(failed, path{0, rtsearch_sandbox.MayChangeLink}))
	guard(modadvapi32, "SetFileSecurityW", paths(failed, path{0, change}))
	guard(modadvapi32, "SetNamedSecurityInfoW", rtsearch_checkSetSecurity)

	// These calls change nothing, but the file may be one that has not been copied.
	guard(modkernel32, "GetFileAttributesW", paths(invalid, path{0, read}))
	guard(modkernel32, "GetFileAttributesExW", paths(failed, path{0, read}))
	guard(modkernel32, "FindFirstFileW", paths(invalid, path{0, read}))
	guard(modkernel32, "FindFirstFileExW", paths(invalid, path{0, read}))
	guard(modkernel32, "SetCurrentDirectoryW", paths(failed, path{0, read}))

	guard(modkernel32, "CreateProcessW", rtsearch_startGuard(0, 7))
	guard(modadvapi32, "CreateProcessAsUserW", rtsearch_startGuard(1, 8))

	guard(modkernel32, "CreateNamedPipeW", paths(invalid, path{0, create}))
	guard(ntdll, "NtCreateNamedPipeFile", rtsearch_checkNtCreatePipe)
	guard(modkernel32, "CallNamedPipeW", paths(failed, path{0, read}))

	guard(modws2_32, "bind", rtsearch_socketGuard(rtsearch_sandbox.MayBind, 1))
	guard(modws2_32, "listen", rtsearch_noteListener)
	guard(modws2_32, "connect", rtsearch_socketGuard(rtsearch_sandbox.MayConnect, 1))
	guard(modws2_32, "WSAConnect", rtsearch_socketGuard(rtsearch_sandbox.MayConnect, 1))
	guard(modws2_32, "sendto", rtsearch_socketGuard(rtsearch_sandbox.MayConnect, 4))
	guard(modws2_32, "WSASendTo", rtsearch_socketGuard(rtsearch_sandbox.MayConnect, 5))

	guard(modkernel32, "TerminateProcess", rtsearch_checkTerminate)
	guard(modkernel32, "GenerateConsoleCtrlEvent", rtsearch_checkConsoleEvent)
}
