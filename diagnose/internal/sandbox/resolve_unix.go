//go:build unix

package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/rtsearch/rtsearch/internal/paths"
)

// resolve follows the symbolic links in an absolute path, as the kernel does for the process pid.
// The last element need not exist. Links are read from the overlay if it has them, but the result is never a
// path in the overlay. The field redirected of the result is valid even with an error. The caller holds b.mu.
func (b *Box) resolve(pid int, path string, options resolveOptions) (resolvedFile, error) {
	const maxLinks = 40 // as in Linux
	o := b.run.overlay
	path, redirected := o.userPath(path)
	resolved := "/"
	remaining := splitPath(path)
	links := 0
	for len(remaining) > 0 {
		next := filepath.Join(resolved, remaining[0])
		remaining = remaining[1:]
		isLast := len(remaining) == 0
		if next == "/proc/self" || next == "/proc/thread-self" {
			next = "/proc/" + strconv.Itoa(pid)
		}
		located := o.locate(next)
		redirected = redirected || located != next
		if isLast && !options.followLast {
			return resolvedFile{next, redirected}, nil
		}
		if t := b.treeContaining(next); t != nil && options.forWrite {
			if isLast && t.uncopiedFileInfo(next) != nil {
				return resolvedFile{next, redirected}, nil
			}
			if err := t.copyForWrite(next); err != nil {
				return resolvedFile{redirected: redirected}, err
			}
		}
		target, err := os.Readlink(located)
		if err != nil {
			if !isLast && !errors.Is(err, syscall.EINVAL) { // EINVAL says that the file exists, and is not a link
				return resolvedFile{redirected: redirected}, err
			}
			resolved = next
			continue
		}
		if isLast && paths.Within(next, "/proc") && strings.HasSuffix(target, " (deleted)") {
			return resolvedFile{next, redirected}, nil // an open file that has no other name left
		}
		links++
		if links > maxLinks {
			return resolvedFile{redirected: redirected}, syscall.ELOOP
		}
		if filepath.IsAbs(target) {
			resolved = "/"
		}
		target, _ = o.userPath(target)
		remaining = append(splitPath(target), remaining...)
	}
	return resolvedFile{resolved, redirected}, nil
}

// evalLinks returns the path of an existing file with its links resolved.
func evalLinks(path string) (string, error) { return filepath.EvalSymlinks(path) }
