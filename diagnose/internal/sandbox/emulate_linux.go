//go:build amd64 || arm64

package sandbox

// The kernel does not let a supervisor change the path of a stopped call. So where a program has to get another
// file than the kernel would find at its path, this file emulates the call: the supervisor makes the call
// itself, with the other path, and hands the result to the program.
//
// A parameter whose name ends in Index is the index of one of the stopped call's arguments.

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

	protocol "github.com/rtsearch/rtsearch/agent/sandbox"
	"github.com/rtsearch/rtsearch/internal/paths"
)

// maxBufferSize bounds the memory that the supervisor takes for one argument of an emulated call.
const maxBufferSize = 64 << 10

// redirectRead returns the file that a reading call has to act on in the place of the file that it names: a file
// in the overlay, or the original of a placeholder that is too costly to replace with a copy.
// If the call needs no emulation, redirectRead returns "" and the decision on the call.
func (c *stoppedCall) redirectRead(dirIndex, pathIndex int, followsLink bool) (string, decision) {
	name, ok := c.absolutePath(dirIndex, pathIndex, 0)
	followsLink = followsLink || strings.HasSuffix(name, "/")
	o := c.box.run.overlay
	if !ok || followsLink && o == nil {
		return "", proceed
	}
	file, err := c.box.resolve(c.tid, name, resolveOptions{followLast: followsLink})
	t := c.box.treeContaining(file.path)
	switch {
	case err != nil && file.redirected:
		return "", errnoOf(err)
	case err != nil:
		return "", proceed // the kernel gives the same error
	case file.redirected || o.locateForRead(file.path) != file.path:
		return o.locateForRead(file.path), proceed
	case t == nil:
		return "", proceed
	}
	t.copyForInspection(file.path)
	// The program may write through the descriptor of a folder, so it has to get the copy if there can be one.
	if c.opensFile && paths.IsDir(file.path) {
		if err := t.copyForWrite(file.path); err != nil {
			return "", errnoOf(err)
		}
	}
	original := t.placeholderTarget(file.path)
	if original == "" {
		return "", proceed
	}
	// SQLite has to see the link and follow it, so that it finds the journal beside the real database.
	if !c.opensFile && isSQLite(original) {
		return "", proceed
	}
	return o.locateForRead(original), proceed
}

// emulateInspection decides on a call like stat(2), and emulates it if need be. The call
// stores its result in output.
func (c *stoppedCall) emulateInspection(dirIndex, pathIndex int, followsLink bool, output bufferArg) decision {
	file, result := c.redirectRead(dirIndex, pathIndex, followsLink)
	if file == "" {
		return result
	}
	if output.size == 0 {
		return c.callWith(map[int][]byte{pathIndex: cString(file)})
	}
	size := output.size
	if size == sizeInNextArg {
		size = max(0, min(c.intArg(output.index+1), unix.PathMax))
	}
	data := make([]byte, size+1) // callWith takes no empty buffer
	result = c.callWith(map[int][]byte{pathIndex: cString(file), output.index: data})
	if result != reportSuccess {
		return result
	}
	if output.size == sizeInNextArg { // such a call returns how many bytes it has stored
		size = c.returnValue
	}
	return c.writeOutput(output.index, data[:size])
}

// emulateOpenToRead decides on a call of open(2) that changes nothing, and emulates it if need be.
func (c *stoppedCall) emulateOpenToRead(dirIndex, pathIndex, flags int) decision {
	file, result := c.redirectRead(dirIndex, pathIndex, flags&unix.O_NOFOLLOW == 0)
	if file == "" {
		return result
	}
	return c.openForProcess(file, flags, 0)
}

// openForProcess opens the file that the process is to be given. It does not follow a link at the end
// of the path. For a pipe or a device, it returns [proceed] and opens nothing, because opening those
// could block the supervisor.
func (c *stoppedCall) openForProcess(path string, flags int, mode uint32) decision {
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeDevice) != 0 {
		return proceed
	}
	// The kernel cannot hand over a descriptor that has O_PATH.
	fd, err := unix.Open(path, flags&^unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, mode)
	if err != nil {
		return errnoOf(err)
	}
	c.openedFile = os.NewFile(uintptr(fd), path)
	c.openedFlags = uint32(flags & unix.O_CLOEXEC)
	return reportSuccess
}

// checkWrite decides on a call that changes the given files. The flags and the mode are zero unless the call
// opens a file. The call is emulated if it is pretended, or if the kernel would not find an allowed file.
func (c *stoppedCall) checkWrite(files []pathArg, openFlags int, mode uint32) decision {
	targets := make(map[int][]byte) // the path that an emulated call has to use, by the index of its argument
	var target string
	needsEmulation := false
	movesRealFile := false // the previous file is a real file of the user's, which the call may move away
	for _, arg := range files {
		w, ok := c.describeWrite(arg, openFlags)
		if !ok {
			continue
		}
		file, result := c.box.checkWrite(c.tid, w)
		if result == reportSuccess && movesRealFile {
			return reportSuccess // do nothing, because a file that moved into the overlay would be lost with it
		}
		target = file.path
		movesRealFile = result == proceed && w.question == protocol.MayRemove && !c.box.Contains(target)
		if result == reportSuccess && target != "" {
			var err error
			target, err = c.box.prepareOverlay(target, w)
			if err != nil {
				return errnoOf(err)
			}
		}
		if result != proceed && target == "" {
			return result
		}
		if !c.hasPath(arg.path) { // the call acts on a descriptor that only the process has, and cannot be emulated
			if _, inOverlay := c.box.run.overlay.userPath(w.path); inOverlay {
				return proceed
			}
			return result
		}
		needsEmulation = needsEmulation || result == reportSuccess || file.redirected
		targets[arg.path] = cString(target)
	}
	switch {
	case !needsEmulation:
		return proceed
	case len(targets) < len(files): // a path is missing, so the call cannot be made
		return reportSuccess
	case c.opensFile:
		result := c.openForProcess(target, openFlags, mode)
		if result == proceed { // the kernel would open the real path, so the process gets an empty file
			return reportSuccess
		}
		return result
	}
	c.readInputs(targets)
	return c.callWith(targets)
}

// readInputs copies the call's other inputs from the process into buffers, by the indexes of their arguments.
func (c *stoppedCall) readInputs(buffers map[int][]byte) {
	for _, input := range c.inputs {
		address := c.args[input.index]
		if address == 0 {
			continue
		}
		size := input.size
		if size == sizeInNextArg {
			size = max(0, min(c.intArg(input.index+1), maxBufferSize))
			c.args[input.index+1] = uint64(size)
		}
		// The buffer has its full size and ends in a zero, however much could be read.
		buffers[input.index] = make([]byte, size+1)
		copy(buffers[input.index], c.readMemory(address, size))
	}
}

// emulateGetdents decides on getdents64(2), which lists a folder. It replaces the folder's placeholders as far as
// it may. If any placeholder remains, it emulates the call, and gives each placeholder the type of its original.
func (c *stoppedCall) emulateGetdents() decision {
	dir, _ := os.Readlink(c.descriptorLink(c.intArg(0))) // a bad descriptor gives "", which is in no tree
	t := c.box.treeContaining(dir)
	if t == nil {
		return proceed
	}
	hasPlaceholders := t.copyForListing(dir)
	if !hasPlaceholders {
		return proceed
	}
	fd, err := dupDescriptorOf(processOf(c.tid), c.intArg(0))
	if err != nil {
		return proceed
	}
	c.listedDir = os.NewFile(uintptr(fd), dir)
	c.listedOffset, _ = unix.Seek(fd, 0, io.SeekCurrent) // if this fails, so does Getdents
	entries := make([]byte, min(uint32(c.args[2]), maxBufferSize))
	c.returnValue, err = unix.Getdents(fd, entries)
	if err != nil {
		return errnoOf(err)
	}
	entries = entries[:c.returnValue]
	retypePlaceholders(t, dir, entries)
	return c.writeOutput(1, entries)
}

// retypePlaceholders takes what getdents64(2) has read from the folder dir of a tree's copy.
// It changes the type of each placeholder there from a symbolic link to the type of its original.
func retypePlaceholders(t *fileTree, dir string, entries []byte) {
	const lengthOffset, typeOffset, nameOffset = 16, 18, 19 // in the kernel's struct linux_dirent64
	for len(entries) > 0 {
		entry := entries
		entries = entries[binary.NativeEndian.Uint16(entry[lengthOffset:]):]
		if entry[typeOffset] != unix.DT_LNK {
			continue
		}
		name, _, _ := bytes.Cut(entry[nameOffset:], []byte{0})
		original := t.placeholderTarget(filepath.Join(dir, string(name)))
		if original == "" {
			continue
		}
		var stat unix.Stat_t
		if err := unix.Lstat(original, &stat); err == nil {
			entry[typeOffset] = byte(stat.Mode & unix.S_IFMT >> 12) // as the macro IFTODT in dirent.h
		}
	}
}

// callWith makes the stopped call in this process. The buffers replace all arguments that are pointers, by their
// indexes, and must not be empty. Paths in them must be absolute, so that the kernel ignores the descriptors
// of folders, which belong to the other process.
func (c *stoppedCall) callWith(buffers map[int][]byte) decision {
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
	c.returnValue = int(value)
	return reportSuccess
}

// writeOutput stores the output of an emulated call in the process, where the argument with an index points.
func (c *stoppedCall) writeOutput(index int, data []byte) decision {
	if len(data) == 0 {
		return reportSuccess
	}
	if !c.isWaiting() { // a signal has interrupted the call, so the memory may have another use
		return unix.EINTR
	}
	if _, err := c.memory().WriteAt(data, int64(c.args[index])); err != nil {
		return unix.EFAULT
	}
	return reportSuccess
}

// cString returns a text with a zero byte after it.
func cString(text string) []byte { return append([]byte(text), 0) }
