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

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/internal/paths"
)

// The kernel does not let a supervisor change the path of a stopped call. So where a program
// has to see another file than the one at its path, this file makes the call and hands over the result.

// A buffer has the index of an argument that points to memory, and the size of that memory. A size of zero means no buffer.
type buffer struct{ argument, size int }

// sizeFollows is the size of a buffer whose next argument has the size.
const sizeFollows = -1

// substitute returns the file that a reading call has to act on instead of the one that it names, or else "" and the answer.
// A placeholder is replaced where that is cheap, and otherwise its original is the substitute.
func (c *stoppedCall) substitute(dir, path int, follow bool) (string, answer) {
	name, ok := c.path(dir, path, 0)
	follow = follow || strings.HasSuffix(name, "/")
	o := c.box.run.overlay
	if !ok || follow && o == nil {
		return "", proceed
	}
	d, err := c.box.lookUp(c.pid, name, follow, false)
	resolved, t := d.path, c.box.treeOf(d.path)
	switch {
	case err != nil && d.indirect:
		return "", errnoOf(err)
	case err != nil:
		return "", proceed
	case d.indirect || o.readFrom(resolved) != resolved:
		return o.readFrom(resolved), proceed
	case t == nil:
		return "", proceed
	}
	t.reveal(resolved)
	// The program may write through the descriptor of a folder, so that has to be the copy if there can be one.
	if c.opens && paths.IsDir(resolved) {
		if err := t.unshare(resolved); err != nil {
			return "", errnoOf(err)
		}
	}
	original := t.originalOf(resolved)
	if original == "" || !c.opens && isSQLite(original) { // SQLite has to follow the link, to find the journal beside the real database
		return "", proceed
	}
	return o.readFrom(original), proceed
}

// look answers a call that examines a file, given the indexes of its arguments.
func (c *stoppedCall) look(dir, path int, follow bool, out buffer) answer {
	file, result := c.substitute(dir, path, follow)
	if file == "" {
		return result
	}
	if out.size == 0 {
		return c.repeat(map[int][]byte{path: cString(file)})
	}
	size := out.size
	if size == sizeFollows {
		size = max(0, min(c.int(out.argument+1), unix.PathMax))
	}
	data := make([]byte, size+1) // repeat takes no empty buffer
	result = c.repeat(map[int][]byte{path: cString(file), out.argument: data})
	if result != pretend {
		return result
	}
	if out.size == sizeFollows {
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

// write judges a call that changes files, given its paths and any flags and mode of open(2).
// It makes the call itself if that is pretended, or if the kernel would not find an allowed file.
func (c *stoppedCall) write(paths []pathArgument, openFlags int, mode uint32) answer {
	buffers, emulated := make(map[int][]byte), false
	var target string
	movesRealFile := false
	for _, p := range paths {
		w, ok := c.describeWrite(p, openFlags)
		if !ok {
			continue
		}
		d, result := c.box.judgeWrite(c.pid, w)
		if result == pretend && movesRealFile { // the file would be lost with the overlay
			return pretend
		}
		target = d.path
		movesRealFile = result == proceed && w.question == agent.MayRemove && !c.box.Contains(target)
		if result == pretend && target != "" {
			var err error
			target, err = c.box.overlayPath(target, w)
			if err != nil {
				return errnoOf(err)
			}
		}
		if result != proceed && target == "" {
			return result
		}
		if p.path == none || c.args[p.path] == 0 { // the call acts on a descriptor, which only the process has
			if _, inOverlay := c.box.run.overlay.realName(w.path); inOverlay {
				return proceed
			}
			return result
		}
		emulated = emulated || result == pretend || d.indirect
		buffers[p.path] = cString(target)
	}
	if !emulated {
		return proceed
	}
	if len(buffers) < len(paths) { // there is no path to repeat the call with
		return pretend
	}
	if c.opens {
		if result := c.open(target, openFlags, mode); result != proceed {
			return result
		}
		return pretend // with an empty file, since the kernel would open the real path
	}
	for _, in := range c.inputs {
		if c.args[in.argument] == 0 {
			continue
		}
		size := in.size
		if size == sizeFollows {
			size = max(0, min(c.int(in.argument+1), 64<<10))
			c.args[in.argument+1] = uint64(size)
		}
		// The buffer has its full size and ends in a zero, however much could be read.
		buffers[in.argument] = make([]byte, size+1)
		copy(buffers[in.argument], c.read(c.args[in.argument], size))
	}
	return c.repeat(buffers)
}

// list answers getdents64(2). An entry that remains a placeholder gets the type of its original.
func (c *stoppedCall) list() answer {
	dir, _ := os.Readlink(c.descriptor(c.int(0))) // a bad descriptor is in no tree
	t := c.box.treeOf(dir)
	if t == nil || !t.revealEntries(dir) {
		return proceed
	}
	fd, err := takeDescriptor(processOf(c.pid), c.int(0))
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
		if data, ok := buffers[i]; ok {
			pinner.Pin(&data[0])
			args[i] = uintptr(unsafe.Pointer(&data[0]))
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
