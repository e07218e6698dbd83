//go:build ignore

// This file is added to package syscall on Windows, in a build for the sandbox. It checks the calls that change an open file.

package syscall

import (
	"runtime"
	"unsafe"

	rtsearch_sandbox "runtime.rtsearch/agent/sandbox"
)

// rtsearch_askAboutHandle is like rtsearch_askAboutFile for an open file.
func rtsearch_askAboutHandle(q rtsearch_sandbox.Question, flags int, file Handle) error {
	if rtsearch_isPretended(file) {
		return rtsearch_pretend
	}
	path, err := rtsearch_pathOf(file)
	if path != "" {
		_, err = rtsearch_askAboutFile(q, flags, path)
	}
	return err
}

// rtsearch_isPretended reports whether an open file seems to come from rtsearch_openNull.
func rtsearch_isPretended(file Handle) bool {
	if !rtsearch_hasPretended.Load() {
		return false
	}
	kind, _ := GetFileType(file)
	return kind == FILE_TYPE_CHAR
}

// rtsearch_newName has the layout that the structs for renaming and for linking an open file share.
type rtsearch_newName struct {
	_     uint32
	root  Handle
	bytes uint32
	first uint16 // the other characters follow
}

//go:nocheckptr
func rtsearch_readNewName(information unsafe.Pointer) (root Handle, name string) {
	n := (*rtsearch_newName)(information)
	return n.root, UTF16ToString(unsafe.Slice(&n.first, n.bytes/2))
}

// rtsearch_askAboutNewName asks the question from about an open file, and the question to about the name that it is to get.
// A name that is in no open folder is passed through the function absolute.
func rtsearch_askAboutNewName(
	from, to rtsearch_sandbox.Question, file Handle, information unsafe.Pointer, absolute func(string) (string, error),
) error {
	if err := rtsearch_askAboutHandle(from, 0, file); err != nil {
		return err
	}
	root, name := rtsearch_readNewName(information)
	path, err := rtsearch_join(root, name)
	if root == 0 {
		path, err = absolute(name)
	}
	if path == "" {
		return err
	}
	other, err := rtsearch_askAboutFile(to, 0, path)
	if other != "" { // the name cannot be replaced in the caller's struct
		const notSameDevice Errno = 17
		return notSameDevice
	}
	return err
}

// rtsearch_checkSetInformation checks a call of SetFileInformationByHandle.
func rtsearch_checkSetInformation(c *runtime.Rtsearch_windowsCall) {
	const basic, rename, renameEx = 0, 3, 22
	file := Handle(c.Args[0])
	var err error
	switch class := uint32(c.Args[1]); {
	case class == basic:
		err = rtsearch_askAboutHandle(rtsearch_sandbox.MayChangeLink, 0, file)
	case class == rename || class == renameEx:
		err = rtsearch_askAboutNewName(rtsearch_sandbox.MayRemove, rtsearch_sandbox.MayReplace, file, c.Pointer(2), rtsearch_absolute)
	case rtsearch_isPretended(file):
		err = rtsearch_pretend
	}
	rtsearch_skipUnlessAllowed(c, err)
}

func rtsearch_checkSetFileTime(c *runtime.Rtsearch_windowsCall) {
	rtsearch_skipUnlessAllowed(c, rtsearch_askAboutHandle(rtsearch_sandbox.MayChangeLink, 0, Handle(c.Args[0])))
}

// rtsearch_skipUnlessAllowed applies an answer to a call that returns whether it has succeeded.
func rtsearch_skipUnlessAllowed(c *runtime.Rtsearch_windowsCall, answer error) {
	switch {
	case answer == rtsearch_pretend:
		rtsearch_skip(c, 1, nil)
	case answer != nil:
		rtsearch_skip(c, 0, answer)
	}
}

// rtsearch_checkNtSetInformation checks a call of NtSetInformationFile.
func rtsearch_checkNtSetInformation(c *runtime.Rtsearch_windowsCall) {
	const basic, rename, link, renameEx, linkEx = 4, 10, 11, 65, 72
	file := Handle(c.Args[0])
	// To the kernel, a name with no folder is in the file's own folder.
	absolute := func(name string) (string, error) {
		if rtsearch_hasPrefix(name, `\`) {
			return name, nil
		}
		return rtsearch_join(file, `..\`+name)
	}
	var err error
	switch class := uint32(c.Args[4]); {
	case class == basic:
		err = rtsearch_askAboutHandle(rtsearch_sandbox.MayChangeLink, 0, file)
	case class == rename || class == renameEx:
		err = rtsearch_askAboutNewName(rtsearch_sandbox.MayRemove, rtsearch_sandbox.MayReplace, file, c.Pointer(2), absolute)
	case class == link || class == linkEx:
		err = rtsearch_askAboutNewName(rtsearch_sandbox.MayLink, rtsearch_sandbox.MayCreate, file, c.Pointer(2), absolute)
	case rtsearch_isPretended(file):
		err = rtsearch_pretend
	}
	if err != nil {
		rtsearch_skipWithStatus(c, err)
	}
}
