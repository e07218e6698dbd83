//go:build ignore

// This file is added to package syscall on Windows, in a build for the sandbox. It checks the calls that take a path.
// A check lets a call go on, fails it, pretends that it has succeeded, or repeats it with another path.

package syscall

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	rtsearch_sandbox "runtime.rtsearch/agent/sandbox"
)

const rtsearch_pretend = Errno(rtsearch_sandbox.Pretend)

// rtsearch_hasPretended is set once the program has been given the null device in the place of a file.
var rtsearch_hasPretended atomic.Bool

// A rtsearch_pathArgument is the index of an argument that is a path, and the question to ask about that path.
type rtsearch_pathArgument struct {
	index    int
	question rtsearch_sandbox.Question
}

// rtsearch_pathGuard returns the check for a function that takes paths, and returns the given result when it fails.
func rtsearch_pathGuard(failure uintptr, arguments ...rtsearch_pathArgument) func(*runtime.Rtsearch_windowsCall) {
	return func(c *runtime.Rtsearch_windowsCall) {
		for _, a := range arguments {
			rtsearch_checkPathArgument(c, a.index, failure, a.question, rtsearch_sandbox.NoFollow)
			if c.Skip {
				return
			}
		}
	}
}

// rtsearch_checkPathArgument asks about the path in one argument of a call. flags count only for MayOpen.
func rtsearch_checkPathArgument(c *runtime.Rtsearch_windowsCall, i int, failure uintptr, q rtsearch_sandbox.Question, flags int) {
	name := utf16PtrToString((*uint16)(c.Pointer(i)))
	if name == "" || name == rtsearch_socket { // the argument is optional or makes the call fail, or this is Rtsearch_ask
		return
	}
	path, err := rtsearch_absolute(name)
	var other string
	if err == nil {
		other, err = rtsearch_askAboutFile(q, flags, path)
	}
	switch {
	case err == rtsearch_pretend:
		rtsearch_skip(c, 1, err)
	case err != nil:
		rtsearch_skip(c, failure, err)
	case other != "":
		rtsearch_repeat(c, i, unsafe.Pointer(StringToUTF16Ptr(other)))
	}
}

// rtsearch_askAboutFile returns the path that a call has to use instead, if any, or the error of a refusal.
func rtsearch_askAboutFile(q rtsearch_sandbox.Question, flags int, path string) (other string, _ error) {
	if q == rtsearch_sandbox.MayOpen {
		path = rtsearch_decimal(flags) + "\x00" + path
	}
	return Rtsearch_ask(q, path)
}

// rtsearch_repeat makes a call with another address as argument i, and passes its results on. That call is checked too.
func rtsearch_repeat(c *runtime.Rtsearch_windowsCall, i int, replacement unsafe.Pointer) {
	var args [len(c.Pointers)]uintptr
	// No function is called between this loop and SyscallN, so the stack cannot move under these numbers.
	for j := range c.Args {
		args[j] = c.Args[j]
		if c.Pointers[j] != nil {
			args[j] = uintptr(c.Pointers[j])
		}
	}
	args[i] = uintptr(replacement)
	result, _, errno := SyscallN(c.Function, args[:len(c.Args)]...)
	runtime.KeepAlive(replacement)
	rtsearch_skip(c, result, errno)
}

// rtsearch_absolute returns the absolute form of a path, in which a name such as NUL has become that of its device.
func rtsearch_absolute(name string) (string, error) {
	if rtsearch_hasPrefix(name, `\\?\`) || rtsearch_hasPrefix(name, `\??\`) { // Windows takes these as they are
		return name, nil
	}
	return FullPath(name)
}

// rtsearch_pathOf returns the path of an open file, or "" for a pipe, a socket or a device.
func rtsearch_pathOf(file Handle) (string, error) {
	if kind, err := GetFileType(file); kind != FILE_TYPE_DISK {
		return "", err
	}
	for path := make([]uint16, MAX_PATH); ; {
		size, _, errno := SyscallN(procGetFinalPathNameByHandleW.Addr(), uintptr(file), uintptr(unsafe.Pointer(&path[0])), uintptr(len(path)), 0)
		switch n := int(uint32(size)); {
		case n == 0 && errno == 0:
			return "", ERROR_ACCESS_DENIED
		case n == 0:
			return "", errno
		case n < len(path):
			return UTF16ToString(path[:n]), nil
		default:
			path = make([]uint16, n+1)
		}
	}
}

// rtsearch_startGuard returns the check for a function that starts a process,
// given the indexes of its arguments for the executable and for the working folder.
func rtsearch_startGuard(executable, dir int) func(*runtime.Rtsearch_windowsCall) {
	const read, mayStartIn = rtsearch_sandbox.MayOpen, "start-in"
	redirect := rtsearch_pathGuard(0, rtsearch_pathArgument{executable, read}, rtsearch_pathArgument{dir, read})
	return func(c *runtime.Rtsearch_windowsCall) {
		redirect(c)
		if c.Skip {
			return
		}
		name := utf16PtrToString((*uint16)(c.Pointer(dir)))
		if name == "" { // the child inherits the working folder
			name = "."
		}
		path, err := rtsearch_absolute(name)
		if err == nil {
			_, err = Rtsearch_ask(mayStartIn, path)
		}
		if err != nil {
			rtsearch_skip(c, 0, err)
		}
	}
}

func rtsearch_checkCopyFile(c *runtime.Rtsearch_windowsCall) {
	rtsearch_checkPathArgument(c, 0, 0, rtsearch_sandbox.MayOpen, O_RDONLY)
	if !c.Skip {
		rtsearch_checkPathArgument(c, 1, 0, rtsearch_sandbox.MayOpen, O_WRONLY|O_CREAT|O_TRUNC)
	}
}

// rtsearch_checkSetSecurity checks a call of SetNamedSecurityInfo, which returns its error.
func rtsearch_checkSetSecurity(c *runtime.Rtsearch_windowsCall) {
	const fileObject = 1
	if uint32(c.Args[1]) != fileObject {
		return
	}
	rtsearch_checkPathArgument(c, 0, uintptr(ERROR_ACCESS_DENIED), rtsearch_sandbox.MayChange, 0)
	if Errno(c.Errno) == rtsearch_pretend {
		c.Result = 0
	}
}
