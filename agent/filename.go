package agent

import "github.com/rtsearch/rtsearch/agent/rt"

// A template is parsed from a string, which does not say what file it was read from. This file remembers the names
// of the files that were read lately, by how their contents start. It does so even when no search is on,
// because most programs parse their templates once, at start-up.

// directory points to the working directory. It is nil until package os is initialised.
var directory *string

// SetDirectory notes the working directory.
//
//go:noinline
func SetDirectory(dir string) {
	rt.Barrier() // no other thread may see the address of dir before it sees both words of dir
	directory = &dir
}

// OnDisk returns the file that a path names at present.
//
//go:noinline
func OnDisk(path string) File {
	if dir := directory; dir != nil {
		return File{Dir: *dir, Path: path}
	}
	return File{Path: path}
}

// startLen is how many bytes at the start of a file identify it. The first read of io.ReadAll has that size.
const startLen = 512

// recentFiles is a hash table of files. An entry takes the place of any earlier one that collides with it.
var recentFiles struct {
	locked  uint64 // a goroutine that finds the table locked does without it
	entries [1 << 10]struct {
		start uintptr // the checksum of the first bytes
		file  File
	}
}

func checksumOfStart(contents string) uintptr {
	return rt.Checksum(contents[:min(len(contents), startLen)])
}

// NoteFileRead notes the name of a file on the disk, unless *noted says that an earlier read has done so.
//
//go:noinline
func NoteFileRead(path string, noted *bool, buffer []byte, n int) {
	if !*noted && n > 0 {
		*noted = true
		noteContents(OnDisk(path), View(buffer[:n]))
	}
}

// NoteEmbeddedRead notes the name of a file of an embed.FS.
//
//go:noinline
func NoteEmbeddedRead(name, contents string) { noteContents(File{Path: name}, contents) }

func noteContents(file File, contents string) {
	ownGoroutine().lastFile = file
	start := checksumOfStart(contents)
	if rt.CompareAndSwap(&recentFiles.locked, 0, 1) {
		e := &recentFiles.entries[start%uintptr(len(recentFiles.entries))]
		e.start, e.file = start, file
		rt.CompareAndSwap(&recentFiles.locked, 1, 0)
	}
}

// FileOf guesses which file a text has come from: the latest that starts
// as the text does, or else the file that the calling goroutine has read last.
//
//go:noinline
func FileOf(text string) File {
	file := ownGoroutine().lastFile
	start := checksumOfStart(text)
	if rt.CompareAndSwap(&recentFiles.locked, 0, 1) {
		if e := &recentFiles.entries[start%uintptr(len(recentFiles.entries))]; e.start == start {
			file = e.file
		}
		rt.CompareAndSwap(&recentFiles.locked, 1, 0)
	}
	return file
}
