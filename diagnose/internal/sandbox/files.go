package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// An answer is what a box says to a call: [proceed], [pretend], or the error with which the call fails.
// After [pretend] the call succeeds, though the kernel has not made it for the program.
type answer = syscall.Errno

const (
	proceed answer = 0
	pretend answer = agent.Pretend
)

// A write is a call that would change a file.
type write struct {
	question agent.Question
	path     string // absolute, but not clean
	flags    int    // of open(2)
	unlinks  bool   // it is known to remove the file at the path, and not to move it
}

// followsLink reports whether the call acts on the target of a symbolic link at the end of its path.
func (w write) followsLink() bool {
	if w.question == agent.MayOpen {
		return !w.mustCreate() && w.flags&noFollow == 0
	}
	return w.question == agent.MayChange || w.question == agent.MayChangeLink && strings.HasSuffix(w.path, "/")
}

func (w write) mustCreate() bool {
	const exclusive = os.O_CREATE | os.O_EXCL
	return w.question == agent.MayCreate || w.question == agent.MayOpen && w.flags&exclusive == exclusive
}

func (w write) canCreate() bool {
	return w.question == agent.MayCreate || w.question == agent.MayReplace || w.question == agent.MayOpen && w.flags&os.O_CREATE != 0
}

// devices are the files outside a box that hold no data, and that a program may open for writing.
var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts"}

// isDevice also accepts the terminals of macOS, and the files that a process has open and that have no name.
func isDevice(path string) bool {
	isDescriptor, _ := filepath.Match("/proc/*/fd/*", path)
	return withinAny(path, devices) || strings.HasPrefix(path, "/dev/ttys") || paths.Within(path, "/dev/fd") || isDescriptor
}

// checkWrite judges a write by a process. The lock is held.
func (b *Box) checkWrite(pid int, w write) answer {
	_, result := b.judgeWrite(pid, w)
	return result
}

// A destination is the file that a call means.
type destination struct {
	path     string // with no symbolic link that the call would follow
	indirect bool   // the kernel would not find it, because the overlay or a placeholder is in the way
}

// judgeWrite is like checkWrite, and also returns the file, unless the call fails or its folder does not exist.
func (b *Box) judgeWrite(pid int, w write) (destination, answer) {
	d, err := b.lookUp(pid, w.path, w.followsLink(), true)
	if err != nil {
		return destination{}, b.failure(err)
	}
	if t := b.treeOf(d.path); t != nil {
		// Even a call that follows no link means the file, and not our placeholder for it.
		if err := t.prepareWrite(d.path, w); err != nil {
			return destination{}, errnoOf(err)
		}
		original := t.originalOf(d.path)
		if original == "" || w.mustCreate() || !w.followsLink() && w.question != agent.MayOpen {
			t.noteChange(d.path)
			return d, proceed
		}
		d = destination{original, true} // it cannot be copied, so the call means the original
	}
	if b.mayWriteOutsideTrees(d.path, w) {
		return d, proceed
	}
	// A call that would fail anyway, or change nothing, is no refusal of ours.
	path, folder, o := d.path, filepath.Dir(d.path), b.run.overlay
	info, err := os.Lstat(o.locate(path))
	switch {
	case err == nil && w.mustCreate():
		return destination{}, syscall.EEXIST
	case err != nil && (!errors.Is(err, fs.ErrNotExist) || !w.canCreate()):
		return destination{}, b.failure(err)
	case err == nil && w.question == agent.MayOpen && info.IsDir() && !isTempFile(w.flags):
		return destination{}, syscall.EISDIR
	case err == nil && w.question == agent.MayOpen && w.flags&(os.O_WRONLY|os.O_RDWR|os.O_TRUNC) == 0:
		return destination{o.locate(path), d.indirect}, proceed
	}
	changesFolder := err != nil || w.question == agent.MayRemove || w.question == agent.MayReplace
	if changesFolder && !hasWriteAccess(o.locate(folder)) || !changesFolder && w.question == agent.MayOpen && !hasWriteAccess(o.locate(path)) {
		return destination{}, syscall.EACCES
	}
	if !changesFolder && info.IsDir() {
		folder = path
	}
	b.refuse(permit.Refusal{Kind: permit.Write, Target: path, Flag: "--" + permit.WriteFlag + "=" + folder})
	switch {
	case b.run.pretend:
		return d, pretend
	case w.question == agent.MayLink: // at this error, programs make a copy
		return destination{}, syscall.EXDEV
	}
	return destination{}, syscall.EACCES
}

// failure returns the answer to a write that cannot succeed.
// Without an overlay, a file may be missing only because the box has pretended to make it.
func (b *Box) failure(err error) answer {
	missing, ok := errors.AsType[*fs.PathError](err)
	if ok && b.run.pretend && b.run.overlay == nil && slices.ContainsFunc(b.run.refusals, func(r permit.Refusal) bool { return paths.Within(missing.Path, r.Target) }) {
		return pretend
	}
	return errnoOf(err)
}

// mayWriteOutsideTrees reports whether a call is allowed, given its path with no symbolic link.
func (b *Box) mayWriteOutsideTrees(path string, w write) bool {
	switch {
	case paths.Within(path, b.TempDir()), paths.Within(path, b.InputDir()):
		return true
	case paths.Within(path, b.SharedDir()):
		return w.question == agent.MayOpen
	case paths.Within(path, b.sandbox.scratch): // which an allowed folder can hold
		return false
	}
	return withinAny(path, b.sandbox.writable) || w.question == agent.MayOpen && isDevice(path)
}

// treeOf returns the tree whose copy has a path, or nil.
func (b *Box) treeOf(path string) *tree {
	for _, t := range b.trees() {
		if paths.Within(path, t.copy) {
			return t
		}
	}
	return nil
}

// resolve is like [Box.lookUp] for a call that does not write, and returns only the path.
func (b *Box) resolve(pid int, path string, followLast bool) (string, error) {
	d, err := b.lookUp(pid, path, followLast, false)
	return d.path, err
}

// lookUp follows the symbolic links in a path as the kernel does for a process. The last element need not exist.
// For a write, it first replaces the placeholders that it would follow with copies.
// It stops at the placeholder of a regular file, because the write may not need the contents.
// It reads links from the overlay, but returns real names. Even with an error, it says whether the way was indirect.
func (b *Box) lookUp(pid int, path string, followLast, forWrite bool) (destination, error) {
	const mostLinks = 40
	o := b.run.overlay
	path, indirect := o.realName(path)
	resolved, names, links := "/", splitPath(path), 0
	for len(names) > 0 {
		next, last := filepath.Join(resolved, names[0]), len(names) == 1
		names = names[1:]
		if next == "/proc/self" || next == "/proc/thread-self" {
			next = "/proc/" + strconv.Itoa(pid)
		}
		located := o.locate(next)
		indirect = indirect || located != next
		if last && !followLast {
			return destination{next, indirect}, nil
		}
		if t := b.treeOf(next); t != nil && forWrite {
			if last && t.sharedFile(next) != nil {
				return destination{next, indirect}, nil
			}
			if err := t.unshare(next); err != nil {
				return destination{indirect: indirect}, err
			}
		}
		target, err := os.Readlink(located)
		if err != nil {
			if !last && !errors.Is(err, syscall.EINVAL) { // which says that it is no link
				return destination{indirect: indirect}, err
			}
			resolved = next
			continue
		}
		if last && paths.Within(next, "/proc") && strings.HasSuffix(target, " (deleted)") {
			return destination{next, indirect}, nil
		}
		links++
		if links > mostLinks {
			return destination{indirect: indirect}, syscall.ELOOP
		}
		if filepath.IsAbs(target) {
			resolved = "/"
		}
		target, _ = o.realName(target)
		names = append(splitPath(target), names...)
	}
	return destination{resolved, indirect}, nil
}

func errnoOf(err error) answer {
	errno := syscall.EIO
	errors.As(err, &errno)
	return errno
}
