// Package cache bounds the folders that rtsearch keeps in the user's cache.
package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A Limit bounds a folder. Its entries are files, or folders that go as a whole.
// An entry counts as used when a file in it was last modified.
type Limit struct {
	Size int64         // of all entries, in bytes
	Idle time.Duration // how long an unused entry is kept
}

type entry struct {
	info fs.FileInfo
	size int64
	used time.Time
}

// Trim removes entries of dir, the least recently used first, until the rest are within the limit.
// The entries for which inUse is true count towards the size, and are never removed.
// A cache is only a shortcut, so Trim passes over what it cannot read or remove.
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
	slices.SortFunc(entries, func(a, b entry) int { return a.used.Compare(b.used) })
	for _, e := range entries {
		if total <= l.Size && time.Since(e.used) <= l.Idle {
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

func measure(dir string, info fs.FileInfo) entry {
	e := entry{info: info, used: info.ModTime()}
	_ = filepath.Walk(filepath.Join(dir, info.Name()), func(_ string, file fs.FileInfo, err error) error {
		if err == nil && file.Mode().IsRegular() {
			e.size += file.Size()
			if file.ModTime().After(e.used) {
				e.used = file.ModTime()
			}
		}
		return nil
	})
	return e
}

// Touch marks a file as used.
func Touch(path string) {
	now := time.Now()
	_ = os.Chtimes(path, now, now)
}
