//go:build linux && (amd64 || arm64)

package ptrace

import (
	"os"
	"slices"
	"sync"

	"github.com/go-delve/delve/pkg/proc"
)

// A DebugInfoCache lets the processes that run one binary share its debug information,
// which can take seconds to load and hundreds of megabytes to keep.
//
// Delve's debug information is not safe for concurrent use. So a goroutine must hold the cache's lock to resume
// a Tracee that shares the cache, and to use that Tracee's Debugger while another may be running.
// [Tracee.ContinueOnce] releases the lock while the process runs.
type DebugInfoCache struct {
	sync.Mutex
	entries []cacheEntry // oldest first
}

// A cacheEntry holds the debug information of a binary that is loaded at one address.
type cacheEntry struct {
	file       os.FileInfo
	path       string // where the file was when it was loaded
	entryPoint uint64
	info       *proc.BinaryInfo
}

// maxCacheEntries limits the memory that a program costs if it keeps building and starting new binaries.
// The garbage collector frees an entry that has been dropped, and closes its file, once no Tracee uses it.
const maxCacheEntries = 8

// isReplaced reports whether the binary has been rebuilt or removed, so that it is not likely to be started again.
func (e cacheEntry) isReplaced() bool {
	now, err := os.Stat(e.path)
	return err != nil || !os.SameFile(now, e.file)
}

// An infoSource says where a Tracee has its debug information from, and who else has it.
type infoSource int

const (
	private  infoSource = iota // the Tracee has loaded it, and is its only user
	lent                       // the Tracee has loaded it, and has added it to the cache
	borrowed                   // the Tracee has found it in the cache
)

// Close releases all debug information. No Tracee may use the cache any more.
func (c *DebugInfoCache) Close() {
	for _, entry := range c.entries {
		_ = entry.info.Close() // The files were only read.
	}
	c.entries = nil
}

// Share makes the Tracee use a cache, which may be nil, and adds the debug information that it has loaded already.
func (t *Tracee) Share(cache *DebugInfoCache) {
	t.cache = cache
	t.addToCache()
}

// unlockCache releases the lock of the Tracee's cache, if it has one.
func (t *Tracee) unlockCache() (relock func()) {
	if t.cache == nil {
		return func() {}
	}
	t.cache.Unlock()
	return t.cache.Lock
}

// newCacheEntry returns an entry for the Tracee's binary. It fails if there is no cache, or if the process is gone.
func (t *Tracee) newCacheEntry() (_ cacheEntry, ok bool) {
	if t.cache == nil {
		return cacheEntry{}, false
	}
	file, fileErr := os.Stat(t.executable())
	path, _ := os.Readlink(t.executable()) // With no path, the entry only stays for less long.
	entryPoint, entryErr := t.EntryPoint()
	return cacheEntry{file: file, path: path, entryPoint: entryPoint, info: t.binaryInfo}, fileErr == nil && entryErr == nil
}

// findInCache returns the debug information that fits the process, or nil if the cache has none.
func (t *Tracee) findInCache() *proc.BinaryInfo {
	wanted, ok := t.newCacheEntry()
	if !ok {
		return nil
	}
	for _, entry := range t.cache.entries {
		sameFile := os.SameFile(entry.file, wanted.file) && entry.file.ModTime().Equal(wanted.file.ModTime())
		if sameFile && entry.entryPoint == wanted.entryPoint {
			return entry.info
		}
	}
	return nil
}

// addToCache offers the debug information that the Tracee has loaded to other Tracees.
func (t *Tracee) addToCache() {
	if t.binaryInfo == nil || t.infoSource != private {
		return
	}
	// The Go code of a plugin lies at another address in each process.
	loadsPlugins := len(t.binaryInfo.LookupFunc()["plugin.open"]) > 0
	entry, ok := t.newCacheEntry()
	if !ok || loadsPlugins {
		return
	}
	t.cache.entries = slices.DeleteFunc(t.cache.entries, cacheEntry.isReplaced)
	if len(t.cache.entries) == maxCacheEntries {
		t.cache.entries = slices.Delete(t.cache.entries, 0, 1)
	}
	t.cache.entries = append(t.cache.entries, entry)
	t.infoSource = lent
}
