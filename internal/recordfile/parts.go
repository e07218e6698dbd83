package recordfile

// This file has the parts of a record. A command under 'rtsearch exec' may run for a day and be rebuilt hundreds of times,
// which no one file could hold. Its record is then a series of files, "record.1", "record.2" and so on, each
// a whole record of the processes that started while it was the latest. "record" is another name of the latest part.

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
)

// A Part is one file of a record.
type Part struct {
	Path   string
	Number int // from 1
}

// PartOf returns a part of the record at a path. The file need not exist.
func PartOf(path string, number int) Part {
	return Part{Path: path + "." + strconv.Itoa(number), Number: number}
}

// Parts returns the parts of a record, the latest first, given its path or that of a part. Most records are one file, and have none.
func Parts(path string) (parts []Part) {
	path, _ = cutNumber(path)
	files, _ := os.ReadDir(filepath.Dir(path)) // To open the record reports the error.
	for _, file := range files {
		if name, number := cutNumber(file.Name()); number > 0 && name == filepath.Base(path) {
			parts = append(parts, PartOf(path, number))
		}
	}
	slices.SortFunc(parts, func(a, b Part) int { return cmp.Compare(b.Number, a.Number) })
	return parts
}

// cutNumber splits the path of a part into that of its record and its number. For any other path, the number is zero.
func cutNumber(path string) (_ string, number int) {
	suffix := filepath.Ext(path)
	number, err := strconv.Atoi(strings.TrimPrefix(suffix, "."))
	if err != nil {
		return path, 0
	}
	return strings.TrimSuffix(path, suffix), number
}

// IsCrowded reports whether the record at a path may lack the room for another executable's table and stacks.
func IsCrowded(path string) bool {
	state, err := readState(path)
	if err != nil {
		return false
	}
	_, framesCapacity := record.FramesLog.Region()
	return state.TablesUsed > uint64(len(record.File{}.Tables))/2 ||
		state.Programs[record.MaxPrograms/2].Hash != 0 ||
		state.Heads[record.FramesLog].N > framesCapacity/2
}

// IsUnused reports whether there is a record at a path, and no process has joined it.
func IsUnused(path string) bool {
	state, err := readState(path)
	return err == nil && state.Processes == 0
}

func readState(path string) (*record.State, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	state := new(record.State)
	return state, readValue(f, state, stateOffset)
}
