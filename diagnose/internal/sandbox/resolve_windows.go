package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/rtsearch/rtsearch/internal/paths"
)

// maxLinks is how many links Windows follows in one path.
const maxLinks = 63

// resolve follows the links and junctions in an absolute path as Windows does, and also the [virtualLinks].
// The last element need not exist. The caller holds b.mu.
func (b *Box) resolve(_ int, path string, options resolveOptions) (resolvedFile, error) {
	path = filepath.Clean(path) // Windows too removes ".." before it looks at any link
	redirected := false
	for range maxLinks {
		dir, name := filepath.Split(path)
		path = filepath.Join(realPath(dir), name)
		file, err := b.followVirtualLinks(path, options)
		if err != nil {
			return resolvedFile{}, err
		}
		if file.redirected {
			path, redirected = file.path, true
			continue
		}
		if dir := filepath.Dir(path); !paths.IsDir(dir) {
			return resolvedFile{}, &fs.PathError{Op: "open", Path: dir, Err: windows.ERROR_PATH_NOT_FOUND}
		}
		target, err := os.Readlink(path)
		if err != nil || !options.followLast {
			return resolvedFile{path, redirected}, nil
		}
		path = linkDestination(path, target)
	}
	return resolvedFile{}, syscall.ELOOP
}

// linkDestination returns the absolute path to which a link with the given target leads.
func linkDestination(link, target string) string {
	switch {
	case filepath.IsAbs(target):
		return filepath.Clean(target)
	case target != "" && os.IsPathSeparator(target[0]):
		return filepath.Join(filepath.VolumeName(link), target)
	}
	return filepath.Join(filepath.Dir(link), target)
}

// followVirtualLinks follows the [virtualLinks] in a clean path, and no other link. The caller holds b.mu.
func (b *Box) followVirtualLinks(path string, options resolveOptions) (resolvedFile, error) {
	file := resolvedFile{path: path}
	for links := 0; links < maxLinks; {
		t := b.treeContaining(file.path)
		if t == nil {
			return file, nil
		}
		n, link, rest := t.firstVirtualLink(file.path)
		if n == nil {
			return file, nil
		}
		if options.forWrite {
			if err := t.copyForWrite(link); err != nil {
				return file, err
			}
			if !n.isLink() {
				continue
			}
		}
		target := n.original
		if n.linkTarget != "" && (rest != "" || options.followLast) {
			target = linkDestination(link, n.linkTarget)
		}
		file = resolvedFile{path: filepath.Join(target, rest), redirected: true}
		links++
	}
	return resolvedFile{path: path}, syscall.ELOOP
}

// firstVirtualLink returns the node and the path of the first virtual link on a path in the
// copy, and the rest of the path. The node is nil if there is no such link.
func (t *fileTree) firstVirtualLink(path string) (_ *node, link, rest string) {
	n, link := t.top, t.copyDir
	names := elementsBelow(path, t.copyDir)
	for n != nil && !n.isLink() && len(names) > 0 {
		n = n.entry(names[0])
		link = filepath.Join(link, names[0])
		names = names[1:]
	}
	// The program may have put a file in the link's place, or removed the link's folder.
	if n == nil || !n.isLink() || !n.isIntactAt(link) || !paths.IsDir(filepath.Dir(link)) {
		return nil, "", ""
	}
	return n, link, filepath.Join(names...)
}

// evalLinks returns the one path by which Windows itself knows an existing file.
// Unlike [filepath.EvalSymlinks], it also resolves junctions, and drives that stand for a folder.
func evalLinks(path string) (string, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return "", err
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	file, err := windows.CreateFile(name, 0, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return "", err
	}
	defer windows.CloseHandle(file)
	final := make([]uint16, windows.MAX_PATH)
	for {
		size, err := windows.GetFinalPathNameByHandle(file, &final[0], uint32(len(final)), 0)
		if err != nil { // some drivers of RAM disks cannot tell
			return filepath.EvalSymlinks(path)
		}
		if int(size) < len(final) {
			// The top folder of a share may come without the separator that [volumeRoot] has. Clean removes any other.
			return filepath.Clean(plainPath(windows.UTF16ToString(final) + `\`)), nil
		}
		final = make([]uint16, size+1)
	}
}
