// Package cache limits the size and age of the folders that rtsearch keeps in the user's cache.
package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A Limit says how much a cache folder may hold. Each file or subfolder directly in the folder is one entry,
// which is kept or removed as a whole. An entry was last used when it, or any file in it, was last modified.
type Limit struct {
	Size int64         // the total size of all entries, in bytes
	Idle time.Duration // how long an unused entry is kept
}

// An entry is a file or a subfolder directly in a cache folder.
type entry struct {
	info     fs.FileInfo
	size     int64 // in bytes, including all files below a subfolder
	lastUsed time.Time
}

// Trim removes entries of dir, the least recently used first, until the rest are within the limit.
// The entries for which inUse is true count towards the size, and are never removed.
// A cache only saves time, so Trim skips any entry that it cannot read or remove.
func (l Limit) Trim(dir string, inUse func(fs.FileInfo) bool) {
	var entries []entry
	var total int64
	names, _ := os.ReadDir(dir)
	for _, name := range names {
		if info, err := name.Info(); err == nil {
			e := measure(dir, info)
			entries = append(entries, e)
			total += e.size
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return a.lastUsed.Compare(b.lastUsed) })
	for _, e := range entries {
		if total <= l.Size && time.Since(e.lastUsed) <= l.Idle {
			return
		}
		if inUse(e.info) {
			continue
		}
		if err := os.RemoveAll(filepath.Join(dir, e.info.Name())); err == nil {
			total -= e.size
		}
	}
}

// measure finds the size and the time of last use of the entry of dir that info describes.
func measure(dir string, info fs.FileInfo) entry {
	e := entry{info: info, lastUsed: info.ModTime()}
	_ = filepath.Walk(filepath.Join(dir, info.Name()), func(_ string, file fs.FileInfo, err error) error {
		if err == nil && file.Mode().IsRegular() {
			e.size += file.Size()
			if file.ModTime().After(e.lastUsed) {
				e.lastUsed = file.ModTime()
			}
		}
		return nil
	})
	return e
}

// Touch marks a file as used now, so that [Limit.Trim] removes older entries first.
func Touch(path string) {
	now := time.Now()
	_ = os.Chtimes(path, now, now)
}
