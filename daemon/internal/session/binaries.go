package session

import (
	"debug/buildinfo"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A binaryCache holds the probed binaries of a program's processes, so that
// many workers cost one reading of a site table. The oldest binary comes first.
type binaryCache []*cachedBinary

// A cachedBinary is a probed binary, and what is known of the children that have run it.
type cachedBinary struct {
	file   os.FileInfo
	binary *instrument.Binary

	startedAs string // the path by which a process has started the binary, or "" if none is known to have
	seen      bool   // a child has been found running the binary
}

// maxCachedBinaries limits the memory that a program costs if it keeps building and starting new binaries.
const maxCachedBinaries = 16

// addRunning adds the binary that a process runs, which has been opened already.
func (c *binaryCache) addRunning(pid int, binary *instrument.Binary) {
	path, err := process.Executable(pid)
	if err != nil {
		return
	}
	if file, err := os.Stat(path); err == nil {
		c.add(file, binary)
	}
}

func (c *binaryCache) add(file os.FileInfo, binary *instrument.Binary) *cachedBinary {
	if len(*c) == maxCachedBinaries {
		*c = slices.Delete(*c, 0, 1)
	}
	cached := &cachedBinary{file: file, binary: binary}
	*c = append(*c, cached)
	return cached
}

// openRunning returns the probed binary that a child runs.
func (c *binaryCache) openRunning(pid int) (*cachedBinary, error) {
	path, err := process.Executable(pid)
	if err != nil {
		return nil, err
	}
	cached, err := c.open(path)
	if err != nil {
		return nil, err
	}
	cached.seen = true
	return cached, nil
}

// open returns the probed binary at a path. The error is [site.ErrNoTable] if the file is anything else.
func (c *binaryCache) open(path string) (*cachedBinary, error) {
	file, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	for _, cached := range *c {
		if os.SameFile(cached.file, file) && cached.file.ModTime().Equal(file.ModTime()) {
			return cached, nil
		}
	}
	// To find that there is no table takes a reading of the whole file. Most commands are not even Go programs.
	_, err = buildinfo.ReadFile(path)
	if errors.Is(err, fs.ErrPermission) {
		return nil, err
	}
	if err != nil {
		return nil, site.ErrNoTable
	}
	binary, err := instrument.Open(path)
	if err != nil {
		return nil, err
	}
	return c.add(file, binary), nil
}
