package sandbox

// This file decides on the calls that would change a file.

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	protocol "github.com/rtsearch/rtsearch/agent/sandbox"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A decision is what a box tells a call to do: [proceed], [reportSuccess], or else to fail with that errno.
type decision = syscall.Errno

const (
	// proceed lets the kernel make the call as the program has asked.
	proceed decision = 0
	// reportSuccess has the call succeed although the kernel does not make it for the program.
	// Either the write is pretended, or the supervisor has made the call on the program's behalf.
	reportSuccess decision = protocol.Pretend
)

// errnoOf returns the decision that makes a call fail with err. That is EIO if err wraps no errno.
func errnoOf(err error) decision {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return syscall.EIO
}

// A writeCall describes what a call would do to one file. A call with two paths, such as rename, has two.
type writeCall struct {
	question  protocol.Question // the kind of change
	path      string            // absolute, but not clean
	openFlags int               // the flags of open(2); zero for any other call
	unlinks   bool              // the call is known to discard the file at path, and not to move it
}

// followsLink reports whether the call acts on the target of a symbolic link at the end of its path.
func (w writeCall) followsLink() bool {
	switch w.question {
	case protocol.MayOpen:
		return !w.mustCreate() && w.openFlags&noFollowFlag == 0
	case protocol.MayChangeLink:
		return strings.HasSuffix(w.path, "/")
	}
	return w.question == protocol.MayChange
}

// mustCreate reports whether the call fails if its file exists.
func (w writeCall) mustCreate() bool {
	const exclusive = os.O_CREATE | os.O_EXCL
	return w.question == protocol.MayCreate || w.question == protocol.MayOpen && w.openFlags&exclusive == exclusive
}

// canCreate reports whether the call can succeed if its file does not exist.
func (w writeCall) canCreate() bool {
	if w.question == protocol.MayOpen {
		return w.openFlags&os.O_CREATE != 0
	}
	return w.question == protocol.MayCreate || w.question == protocol.MayReplace
}

// harmlessDevices are the files and folders outside a box that hold no data, and that a program may write to.
var harmlessDevices = []string{
	"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts",
}

// isHarmlessDevice reports whether a resolved path is in [harmlessDevices], is a terminal of macOS,
// or stands for a file that a process has open and that has no name.
func isHarmlessDevice(path string) bool {
	isDescriptor, _ := filepath.Match("/proc/*/fd/*", path)
	return withinAny(path, harmlessDevices) || strings.HasPrefix(path, "/dev/ttys") ||
		paths.Within(path, "/dev/fd") || isDescriptor
}

// checkWrite decides on a write by the process pid. It also returns the file that the call means, unless the
// call is to fail or the file's folder does not exist. If the file is in a scratch copy, checkWrite makes it
// ready for the write. The caller holds b.mu.
func (b *Box) checkWrite(pid int, w writeCall) (resolvedFile, decision) {
	file, err := b.resolve(pid, w.path, resolveOptions{followLast: w.followsLink(), forWrite: true})
	if err != nil {
		return resolvedFile{}, b.decideFailedWrite(err)
	}
	if t := b.treeContaining(file.path); t != nil {
		// Even a call that follows no link means the user's file, and not the placeholder for it.
		if err := t.prepareWrite(file.path, w); err != nil {
			return resolvedFile{}, errnoOf(err)
		}
		original := t.placeholderTarget(file.path)
		actsOnEntry := w.mustCreate() || !w.followsLink() && w.question != protocol.MayOpen
		if original == "" || actsOnEntry {
			t.markChanged(file.path)
			return file, proceed
		}
		// The placeholder cannot be replaced with a copy, so the call means the original.
		file = resolvedFile{path: original, redirected: true}
	}
	if b.mayWriteOutsideTrees(file.path, w) {
		return file, proceed
	}
	return b.checkForbiddenWrite(file, w)
}

// checkForbiddenWrite decides on a write to a file that the program may not change. It records a refusal,
// unless the call would also fail outside the sandbox, or would change nothing. Its results are checkWrite's.
func (b *Box) checkForbiddenWrite(file resolvedFile, w writeCall) (resolvedFile, decision) {
	located := b.run.overlay.locate(file.path)
	info, err := os.Lstat(located)
	exists := err == nil
	opensExisting := exists && w.question == protocol.MayOpen
	switch {
	case exists && w.mustCreate():
		return resolvedFile{}, syscall.EEXIST
	case !exists && (!errors.Is(err, fs.ErrNotExist) || !w.canCreate()):
		return resolvedFile{}, b.decideFailedWrite(err)
	case opensExisting && info.IsDir() && !asksForUnnamedFile(w.openFlags):
		return resolvedFile{}, syscall.EISDIR
	case opensExisting && w.openFlags&(os.O_WRONLY|os.O_RDWR|os.O_TRUNC) == 0: // it only reads
		return resolvedFile{path: located, redirected: file.redirected}, proceed
	}

	folder := filepath.Dir(file.path)
	changesFolder := !exists || w.question == protocol.MayRemove || w.question == protocol.MayReplace
	if changesFolder && !hasWriteAccess(b.run.overlay.locate(folder)) || opensExisting && !hasWriteAccess(located) {
		return resolvedFile{}, syscall.EACCES
	}
	if !changesFolder && info.IsDir() {
		folder = file.path
	}
	b.recordRefusal(permit.Refusal{Kind: permit.Write, Target: file.path, Flag: "--" + permit.WriteFlag + "=" + folder})
	switch {
	case b.run.pretendsWrites:
		return file, reportSuccess
	case w.question == protocol.MayLink: // at this error, most programs copy the file instead
		return resolvedFile{}, syscall.EXDEV
	}
	return resolvedFile{}, syscall.EACCES
}

// decideFailedWrite decides on a write whose path has given an error. The write usually fails with that error.
// But a run that pretends writes with no overlay keeps none of them, so a file may be missing only because
// its creation was pretended. A write at or below such a file is pretended too.
func (b *Box) decideFailedWrite(err error) decision {
	pathErr, ok := errors.AsType[*fs.PathError](err)
	if ok && b.run.pretendsWrites && b.run.overlay == nil {
		covers := func(r permit.Refusal) bool { return paths.Within(pathErr.Path, r.Target) }
		if slices.ContainsFunc(b.run.refusals, covers) {
			return reportSuccess
		}
	}
	return errnoOf(err)
}

// mayWriteOutsideTrees reports whether a write is allowed to a resolved path that is in no scratch copy.
func (b *Box) mayWriteOutsideTrees(path string, w writeCall) bool {
	switch {
	case paths.Within(path, b.TempDir()), paths.Within(path, b.InputDir()):
		return true
	case paths.Within(path, b.SharedDir()):
		return w.question == protocol.MayOpen
	case paths.Within(path, b.sandbox.dir): // even if the user has allowed a folder above it
		return false
	}
	return withinAny(path, b.sandbox.writableDirs) || w.question == protocol.MayOpen && isHarmlessDevice(path)
}

// treeContaining returns the tree in whose scratch copy a path lies, or nil. The caller holds b.mu.
func (b *Box) treeContaining(path string) *fileTree {
	for _, t := range b.trees() {
		if paths.Within(path, t.copyDir) {
			return t
		}
	}
	return nil
}
