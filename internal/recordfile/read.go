// Package recordfile creates the file in which programs keep a record (create.go), and reads
// it back: its entries (read.go), and the programs and stacks that they refer to (program.go).
// tail.go reads only the entries that are new, scan.go looks through them without keeping any, and
// parts.go finds the files of a record that has several.
//
// A program can write anything to the file, and may still be running. So no number in it is trusted.
package recordfile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/agent/record"
)

// A Record is what a record's file has held at one moment.
type Record struct {
	// Entries is in the order in which they were made. It lacks the entries of the kind [record.Frame].
	Entries []Entry
	// Processes is how many processes have joined.
	Processes int
	// Path is the file that was read.
	Path string
	// Parts is set if the file is one part of a record. It lists all that are kept, the latest first.
	Parts []Part

	// These fields say what the record may lack.
	LacksOutput    bool // something that was written out was overwritten, or was too long
	LacksValues    bool // the same for other entries, or a busy place was over its limit
	LacksProcesses bool // a process could not join
	LacksFrames    bool // some frames of stacks have no name, and are left out
	DiskWasFull    bool
	// ValuesSince is zero, or the number of the entry before which the rings have overwritten values.
	ValuesSince uint64

	programs []*Program // by their index in the file; nil for a plugin
}

// An Entry is an entry of a record. [record.Kind] says what its fields mean.
type Entry struct {
	*record.Header
	Name, Text string
	stack      string // the return addresses, as they are stored
}

// SameGoroutine reports whether one goroutine has made both entries.
func (e *Entry) SameGoroutine(other *Entry) bool {
	return e.Goroutine == other.Goroutine && e.Process == other.Process
}

// ErrDamaged reports a file that is no record, or has been cut short or overwritten.
var ErrDamaged = errors.New("the record is damaged; run the program again")

// ErrVersion reports a record that this version of rtsearch cannot read.
var ErrVersion = errors.New("the record is from another version of rtsearch; run the program again")

// Read reads the record at a path. It copies the file and does not map it, so the result
// stays as it is while a program goes on, and a full disk or a truncated file cannot cause a fault.
func Read(path string) (*Record, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the record: %w", err)
	}
	defer f.Close()
	if err := checkMagic(f); err != nil {
		return nil, err
	}
	var faults uint64
	if err := readValue(f, &faults, Size-8); err != nil {
		return nil, err
	}
	var state record.State
	if err := readValue(f, &state, stateOffset); err != nil {
		return nil, err
	}
	r := &Record{
		Processes:      int(state.Processes),
		Path:           path,
		Parts:          Parts(path),
		LacksOutput:    state.SkippedOutput != 0,
		LacksValues:    state.SkippedValues != 0,
		LacksProcesses: state.Unrecorded != 0,
		DiskWasFull:    faults != 0,
	}

	var logs [record.NumLogs][]Entry
	var readers errgroup.Group
	for log := range record.NumLogs {
		readers.Go(func() (err error) {
			logs[log], err = readLog(f, log)
			return err
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	for log, entries := range logs {
		r.noteOverflow(record.Log(log), state.Heads[log].N, entries)
	}
	if err := r.readPrograms(f, logs[record.FramesLog]); err != nil {
		return nil, err
	}
	r.Entries = merge(logs[record.FramesLog+1:])
	r.Entries = slices.DeleteFunc(r.Entries, func(e Entry) bool { return r.Program(&e) == nil })
	// Each process makes an entry as it joins, which is kept for good.
	if len(r.Entries) == 0 && state.Sequence.N > state.Processes && !r.DiskWasFull {
		return nil, ErrDamaged
	}
	return r, nil
}

// noteOverflow notes what the record lacks if a log has handed out more than its capacity.
func (r *Record) noteOverflow(log record.Log, head uint64, entries []Entry) {
	if _, capacity := log.Region(); head <= capacity {
		return
	}
	switch log {
	case record.FirstLog, record.FilesLog: // the rings have taken what had no room there
	case record.OutputLog, record.RareOutputLog:
		r.LacksOutput = true
	case record.FramesLog:
		r.LacksFrames = true
	default:
		r.LacksValues = true
		if len(entries) > 0 {
			r.ValuesSince = max(r.ValuesSince, entries[0].Sequence)
		}
	}
}

func checkMagic(f *os.File) error {
	var magic [len(record.Magic)]byte
	if err := readValue(f, &magic, 0); err != nil {
		return err
	}
	switch unversioned := record.Magic[:len(magic)-1]; {
	case string(magic[:]) == record.Magic:
		return nil
	case strings.HasPrefix(string(magic[:]), unversioned):
		return ErrVersion
	}
	return ErrDamaged
}

// These are offsets in the file.
const (
	stateOffset  = int64(unsafe.Offsetof(record.File{}.State))
	headsOffset  = stateOffset + int64(unsafe.Offsetof(record.State{}.Heads))
	tablesOffset = int64(unsafe.Offsetof(record.File{}.Tables))
	logsOffset   = int64(unsafe.Offsetof(record.File{}.Logs))
)

// readValue fills a value, which must hold no pointer, from an offset of the file.
func readValue[T any](f *os.File, value *T, offset int64) error {
	return readBytes(f, unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value)), offset)
}

func readBytes(f *os.File, buffer []byte, offset int64) error {
	if _, err := f.ReadAt(buffer, offset); err != nil {
		return ErrDamaged
	}
	return nil
}

// readLog returns the complete entries of a log, the oldest first.
func readLog(f *os.File, log record.Log) ([]Entry, error) {
	start, capacity := log.Region()
	var before, after [record.NumLogs]record.Counter
	if err := readValue(f, &before, headsOffset); err != nil {
		return nil, err
	}
	end := before[log].N
	data := make([]byte, min(end, capacity+record.MaxEntrySize))
	// Except on amd64, a copy may load an entry's text before its commit word, while the program is storing
	// both. So an entry counts only if it was complete in an earlier copy.
	earlier := data
	if runtime.GOARCH != "amd64" {
		earlier = make([]byte, len(data))
		if err := readBytes(f, earlier, logsOffset+int64(start)); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(readBytes(f, data, logsOffset+int64(start)), readValue(f, &after, headsOffset)); err != nil {
		return nil, ErrDamaged
	}
	if end%8 != 0 || after[log].N < end {
		return nil, ErrDamaged
	}

	var position uint64
	if log.IsRing() {
		position = max(after[log].N, capacity) - capacity // what lies before was overwritten, perhaps during the copy
	} else {
		end = min(end, capacity)
	}
	var entries []Entry
	for position &^= 7; position < end; {
		offset := position % capacity
		e, ok := entryAt(data[offset:], position)
		if !ok || binary.NativeEndian.Uint64(earlier[offset:]) != e.Commit {
			position += 8 // this is the middle of an entry, or an entry that its writer has not finished
			continue
		}
		entries = append(entries, e)
		position += e.Size()
	}
	return entries, nil
}

// entryAt returns the entry that data starts with, if a complete entry starts at that position of its log.
// The entry shares its memory with data.
func entryAt(data []byte, position uint64) (_ Entry, ok bool) {
	if uint64(len(data)) < record.HeaderSize {
		return Entry{}, false
	}
	h := (*record.Header)(unsafe.Pointer(&data[0]))
	if h.Commit != record.CommitWord(position) || h.Size() > uint64(len(data)) || h.Kind >= record.NumKinds {
		return Entry{}, false
	}
	rest := unsafe.String(&data[0], h.Size())[record.HeaderSize:]
	stack, rest := rest[:4*int(h.NumFrames)], rest[4*int(h.NumFrames):]
	return Entry{Header: h, stack: stack, Name: rest[:h.NameLen], Text: rest[h.NameLen:][:h.TextLen]}, true
}

// merge returns the entries of all logs in the order in which they were made.
func merge(logs [][]Entry) []Entry {
	// Sorting these is quicker than sorting the entries, whose numbers lie all over the memory.
	type key struct {
		sequence uint64
		entry    *Entry
	}
	var keys []key
	for _, log := range logs {
		for i := range log {
			keys = append(keys, key{log[i].Sequence, &log[i]})
		}
	}
	slices.SortFunc(keys, func(a, b key) int { return cmp.Compare(a.sequence, b.sequence) })
	merged := make([]Entry, len(keys))
	for i, k := range keys {
		merged[i] = *k.entry
	}
	return merged
}
