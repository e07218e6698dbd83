//go:build amd64 || arm64

package sandbox

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The kernel does not let a supervisor change the path of a stopped call. So where a program
// has to see another file than the one at its path, this file makes the call and hands over the result.

// An output has the index of the argument that points to the result of a call, and the size of that result.
type output struct{ argument, size int }

// linkTarget is the size of the result of readlink(2), whose next argument bounds it.
const linkTarget = -1

// substitute returns the file that a reading call has to act on instead of the one that it names, or else "" and the answer.
// A placeholder is replaced where that is cheap, and otherwise its original is the substitute.
func (c *stoppedCall) substitute(dir, path int, follow bool) (string, answer) {
	name, ok := c.path(dir, path, 0)
	if !ok || follow || strings.HasSuffix(name, "/") {
		return "", proceed
	}
	resolved, err := c.box.resolve(c.pid, name, false, false)
	t := c.box.treeOf(resolved)
	if err != nil || t == nil {
		return "", proceed
	}
	t.reveal(resolved)
	// The program may write through the descriptor of a folder, so that has to be the copy if there can be one.
	if c.opens && isDir(resolved) {
		if err := t.unshare(resolved); err != nil {
			return "", errnoOf(err)
		}
	}
	original := t.originalOf(resolved)
	if !c.opens && isSQLite(original) { // SQLite has to follow the link, to find the journal beside the real database
		return "", proceed
	}
	return original, proceed
}

// look answers a call that examines a file, given the indexes of its arguments.
func (c *stoppedCall) look(dir, path int, follow bool, out output) answer {
	file, result := c.substitute(dir, path, follow)
	if file == "" {
		return result
	}
	size := out.size
	if size == linkTarget {
		size = max(0, min(c.int(out.argument+1), unix.PathMax))
	}
	data := make([]byte, size+1) // which is never empty
	result = c.repeat(map[int][]byte{path: cString(file), out.argument: data})
	if result != pretend {
		return result
	}
	if out.size == linkTarget {
		size = c.value
	}
	return c.deliver(out.argument, data[:size])
}

// openToRead answers an open(2) that changes nothing, given the indexes of the folder and the path, and the value of the flags.
func (c *stoppedCall) openToRead(dir, path, flags int) answer {
	file, result := c.substitute(dir, path, flags&unix.O_NOFOLLOW == 0)
	if file == "" {
		return result
	}
	return c.open(file, flags, 0)
}

// open opens a file for the process, without following a link at the end of its path.
func (c *stoppedCall) open(path string, flags int, mode uint32) answer {
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeDevice) != 0 { // to open it could block the box
		return proceed
	}
	// The kernel cannot hand over a descriptor that has O_PATH.
	fd, err := unix.Open(path, flags&^unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, mode)
	if err != nil {
		return errnoOf(err)
	}
	c.opened, c.openedFlags = os.NewFile(uintptr(fd), path), uint32(flags&unix.O_CLOEXEC)
	return pretend
}

// list answers getdents64(2). An entry that remains a placeholder gets the type of its original.
func (c *stoppedCall) list() answer {
	dir, _ := os.Readlink(c.descriptor(c.int(0))) // a bad descriptor is in no tree
	t := c.box.treeOf(dir)
	if t == nil || !t.revealEntries(dir) {
		return proceed
	}
	fd, err := takeDescriptor(statusField(c.pid, "Tgid"), c.int(0))
	if err != nil {
		return proceed
	}
	c.listed = os.NewFile(uintptr(fd), dir)
	c.listedFrom, _ = unix.Seek(fd, 0, io.SeekCurrent) // if that fails, so does the next call
	entries := make([]byte, min(uint32(c.args[2]), 64<<10))
	c.value, err = unix.Getdents(fd, entries)
	if err != nil {
		return errnoOf(err)
	}
	const length, kind, name = 16, 18, 19 // offsets in struct linux_dirent64
	for entry := entries[:c.value]; len(entry) > 0; entry = entry[binary.NativeEndian.Uint16(entry[length:]):] {
		if entry[kind] != unix.DT_LNK {
			continue
		}
		base, _, _ := bytes.Cut(entry[name:], []byte{0})
		var stat unix.Stat_t
		if original := t.originalOf(filepath.Join(dir, string(base))); original != "" && unix.Lstat(original, &stat) == nil {
			entry[kind] = byte(stat.Mode & unix.S_IFMT >> 12) // as IFTODT in dirent.h
		}
	}
	return c.deliver(1, entries[:c.value])
}

// repeat makes the stopped call in this process. The buffers stand in for all arguments that are pointers, by their indexes.
// Its paths are absolute, so that the kernel ignores the descriptors of folders.
func (c *stoppedCall) repeat(buffers map[int][]byte) answer {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	var args [6]uintptr
	for i := range args {
		args[i] = uintptr(c.args[i])
		if buffer, ok := buffers[i]; ok {
			pinner.Pin(&buffer[0])
			args[i] = uintptr(unsafe.Pointer(&buffer[0]))
		}
	}
	value, _, errno := unix.Syscall6(uintptr(c.number), args[0], args[1], args[2], args[3], args[4], args[5])
	if errno != 0 {
		return errno
	}
	c.value = int(value)
	return pretend
}

// deliver writes the result of a call to where one of its arguments points.
func (c *stoppedCall) deliver(argument int, data []byte) answer {
	if len(data) == 0 {
		return pretend
	}
	if !c.isWaiting() { // a signal has interrupted the call, so the memory may have another use
		return unix.EINTR
	}
	if _, err := c.memory().WriteAt(data, int64(c.args[argument])); err != nil {
		return unix.EFAULT
	}
	return pretend
}

func cString(text string) []byte { return append([]byte(text), 0) }
