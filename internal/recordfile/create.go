package recordfile

import (
	"errors"
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/internal/sparse"
)

// A layout is all of a record's file.
type layout = rt.MappedFile[record.File]

// Size is the size of a record. The file is sparse, so it takes less room until it is full.
const Size = int64(unsafe.Sizeof(layout{}))

// Create makes an empty record that only the user can read. The file must not exist.
func Create(path string) error {
	f, err := sparse.Create(path)
	if err != nil {
		return err
	}
	_, magicErr := f.WriteString(record.Magic)
	// The counter of faults is the last word. Writing it gives the file its size, and the counter its room on the disk.
	_, sizeErr := f.WriteAt(make([]byte, 8), Size-8)
	return errors.Join(magicErr, sizeErr, f.Close())
}
