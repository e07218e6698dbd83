//go:build ignore

// This file is added to package syscall on Windows, in a build for the sandbox. It checks the calls that open a file.

package syscall

import (
	"runtime"
	"unsafe"

	rtsearch_sandbox "runtime.rtsearch/agent/sandbox"
)

// rtsearch_openQuestion returns the question and the flags for a call that opens a file with the given rights.
// flags has those of O_CREAT, O_EXCL, O_TRUNC and NoFollow that apply.
func rtsearch_openQuestion(access uint32, flags int) (rtsearch_sandbox.Question, int) {
	const (
		writeData, writeExtended, deleteChild = 0x2, 0x10, 0x40
		changeSecurity, maximumAllowed        = 0x010c0000, 0x02000000

		writes  = GENERIC_WRITE | GENERIC_ALL | maximumAllowed | writeData | FILE_APPEND_DATA
		changes = rtsearch_delete | FILE_WRITE_ATTRIBUTES | writeExtended | deleteChild | changeSecurity
	)
	switch {
	case access&(writes|changes) == 0:
		return rtsearch_sandbox.MayOpen, flags
	case access&writes != 0 || flags&(O_CREAT|O_TRUNC) != 0:
		return rtsearch_sandbox.MayOpen, flags | O_WRONLY
	case flags&rtsearch_sandbox.NoFollow == 0:
		return rtsearch_sandbox.MayChange, flags
	case access&rtsearch_delete != 0:
		return rtsearch_sandbox.MayRemove, flags
	}
	return rtsearch_sandbox.MayChangeLink, flags
}

// rtsearch_delete is the right to remove or rename a file.
const rtsearch_delete = 0x10000

// rtsearch_openNull opens the null device for a call that is to pretend that it has opened a file.
func rtsearch_openNull() (Handle, error) {
	rtsearch_hasPretended.Store(true)
	return CreateFile(StringToUTF16Ptr(`\\.\NUL`), GENERIC_READ|GENERIC_WRITE, FILE_SHARE_READ|FILE_SHARE_WRITE, nil, OPEN_EXISTING, 0, 0)
}

// rtsearch_applyFileFlags adds what the FILE_FLAG_ bits of CreateFile imply to the arguments of rtsearch_openQuestion.
func rtsearch_applyFileFlags(fileFlags uintptr, access uint32, flags int) (uint32, int) {
	const deleteOnClose = 0x04000000
	if fileFlags&deleteOnClose != 0 {
		access |= rtsearch_delete
	}
	if fileFlags&FILE_FLAG_OPEN_REPARSE_POINT != 0 {
		flags |= rtsearch_sandbox.NoFollow
	}
	return access, flags
}

func rtsearch_checkCreateFile(c *runtime.Rtsearch_windowsCall) {
	var flags int
	switch uint32(c.Args[4]) {
	case CREATE_NEW:
		flags = O_CREAT | O_EXCL
	case CREATE_ALWAYS:
		flags = O_CREAT | O_TRUNC
	case OPEN_ALWAYS:
		flags = O_CREAT
	case TRUNCATE_EXISTING:
		flags = O_TRUNC
	}
	q, flags := rtsearch_openQuestion(rtsearch_applyFileFlags(c.Args[5], uint32(c.Args[1]), flags))
	rtsearch_checkPathArgument(c, 0, uintptr(InvalidHandle), q, flags)
	if Errno(c.Errno) == rtsearch_pretend {
		null, err := rtsearch_openNull()
		rtsearch_skip(c, uintptr(null), err)
	}
}

func rtsearch_checkReOpenFile(c *runtime.Rtsearch_windowsCall) {
	q, flags := rtsearch_openQuestion(rtsearch_applyFileFlags(c.Args[3], uint32(c.Args[1]), rtsearch_sandbox.NoFollow))
	if q == rtsearch_sandbox.MayOpen && flags&O_WRONLY == 0 {
		return
	}
	switch err := rtsearch_askAboutHandle(q, flags, Handle(c.Args[0])); {
	case err == rtsearch_pretend:
		null, err := rtsearch_openNull()
		rtsearch_skip(c, uintptr(null), err)
	case err != nil:
		rtsearch_skip(c, uintptr(InvalidHandle), err)
	}
}

// rtsearch_object has the layout of OBJECT_ATTRIBUTES, with which the functions of ntdll name a file.
type rtsearch_object struct {
	size       uint32
	root       Handle
	name       *rtsearch_unicodeString
	attributes uint32
	_, _       unsafe.Pointer
}

// rtsearch_unicodeString has the layout of UNICODE_STRING.
type rtsearch_unicodeString struct {
	bytes, capacity uint16
	text            *uint16
}

// rtsearch_dontReparse is the attribute of an object that makes a call fail if its path leads through a link.
const rtsearch_dontReparse = 0x1000

func (o *rtsearch_object) path() (string, error) {
	var name string
	if o.name != nil {
		name = UTF16ToString(unsafe.Slice(o.name.text, o.name.bytes/2))
	}
	return rtsearch_join(o.root, name)
}

// rtsearch_join returns the path for a name in the open folder root. If root is zero, the name is a path for the kernel.
// The result is "" if root is not on a disk, as with the two ends of a pipe that has no name.
func rtsearch_join(root Handle, name string) (string, error) {
	if root == 0 {
		return name, nil
	}
	dir, err := rtsearch_pathOf(root)
	if dir == "" || name == "" {
		return dir, err
	}
	return dir + `\` + name, nil
}

// rtsearch_skipWithStatus is like rtsearch_skip for a function of ntdll, which returns an NTSTATUS.
func rtsearch_skipWithStatus(c *runtime.Rtsearch_windowsCall, err error) {
	const fromErrno = 0xc0070000 // the severity "error", and FACILITY_NTWIN32
	var status uintptr
	switch errno, _ := err.(Errno); errno {
	case 0, rtsearch_pretend:
	case ERROR_FILE_NOT_FOUND:
		status = 0xc0000034
	case ERROR_PATH_NOT_FOUND:
		status = 0xc000003a
	case ERROR_ACCESS_DENIED:
		status = 0xc0000022
	case ERROR_ALREADY_EXISTS:
		status = 0xc0000035
	default:
		status = fromErrno | uintptr(errno)&0xffff
	}
	rtsearch_skip(c, status, nil)
}

func rtsearch_checkNtCreateFile(c *runtime.Rtsearch_windowsCall) {
	const supersede, create, openIf, overwrite, overwriteIf = 0, 2, 3, 4, 5
	var flags int
	switch uint32(c.Args[7]) {
	case create:
		flags = O_CREAT | O_EXCL
	case openIf:
		flags = O_CREAT
	case overwrite:
		flags = O_TRUNC
	case supersede, overwriteIf:
		flags = O_CREAT | O_TRUNC
	}
	rtsearch_checkNtOpen(c, flags, c.Args[8])
}

func rtsearch_checkNtOpenFile(c *runtime.Rtsearch_windowsCall) { rtsearch_checkNtOpen(c, 0, c.Args[5]) }

// rtsearch_checkNtOpen checks a call whose first arguments are the place for a handle, the rights and the object.
func rtsearch_checkNtOpen(c *runtime.Rtsearch_windowsCall, flags int, options uintptr) {
	const deleteOnClose, openReparsePoint = 0x1000, 0x200000
	access, object := uint32(c.Args[1]), (*rtsearch_object)(c.Pointer(2))
	if options&deleteOnClose != 0 {
		access |= rtsearch_delete
	}
	if options&openReparsePoint != 0 || object.attributes&rtsearch_dontReparse != 0 {
		flags |= rtsearch_sandbox.NoFollow
	}
	q, flags := rtsearch_openQuestion(access, flags)
	path, err := object.path()
	var other string
	if path != "" {
		other, err = rtsearch_askAboutFile(q, flags, path)
	} else if q == rtsearch_sandbox.MayOpen && flags&^rtsearch_sandbox.NoFollow == O_RDONLY {
		return // a read needs no permission, even on a disk that cannot tell the path of a folder
	}
	switch {
	case err == rtsearch_pretend:
		null, err := rtsearch_openNull()
		*(*Handle)(c.Pointer(0)) = null
		rtsearch_skipWithStatus(c, err)
	case err != nil:
		rtsearch_skipWithStatus(c, err)
	case other != "":
		if rtsearch_hasPrefix(other, `\\`) {
			other = "UNC" + other[1:]
		}
		text := StringToUTF16(`\??\` + other)
		name := rtsearch_unicodeString{uint16(2 * (len(text) - 1)), uint16(2 * len(text)), &text[0]}
		// To the kernel, a drive's letter is a link too.
		redirected := rtsearch_object{size: object.size, name: &name, attributes: object.attributes &^ rtsearch_dontReparse}
		rtsearch_repeat(c, 2, unsafe.Pointer(&redirected))
	}
}

// rtsearch_checkNtCreatePipe tells rtsearch of a named pipe that the program is about to serve.
func rtsearch_checkNtCreatePipe(c *runtime.Rtsearch_windowsCall) {
	object := (*rtsearch_object)(c.Pointer(2))
	if path, _ := object.path(); object.root == 0 {
		rtsearch_askAboutFile(rtsearch_sandbox.MayCreate, 0, path)
	}
}
