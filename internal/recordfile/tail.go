package recordfile

import (
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/match"
)

// A Tail reads what a paused program has added to its record since it last paused, apart from its output.
// That takes time in proportion to the new entries, and not to the whole record.
// It misses an entry that a goroutine was in the middle of adding.
type Tail struct {
	Path     string
	Sequence uint64 // the number of the latest entry at the last call of Next

	next     [record.NumLogs]uint64 // the position in each log from which to read on
	frames   []Entry                // the entries of the kind [record.Frame] that the programs lack so far
	programs []*Program
}

// Next returns the new entries that keep is true of, the oldest first.
func (t *Tail) Next(keep func(*Entry) bool) ([]Entry, error) {
	f, err := os.Open(t.Path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the record: %w", err)
	}
	defer f.Close()
	var sequence record.Counter
	var heads [record.NumLogs]record.Counter
	if readValue(f, &sequence, sequenceOffset) != nil || readValue(f, &heads, headsOffset) != nil {
		return nil, ErrDamaged
	}
	t.Sequence = sequence.N
	var kept []Entry
	for _, log := range []record.Log{record.FramesLog, record.FirstLog, record.FilesLog, record.RareValuesLog, record.ValuesLog} {
		err := t.readOn(f, log, heads[log].N, func(e Entry) {
			if e.Kind == record.Frame {
				t.frames = append(t.frames, e.clone())
			} else if keep(&e) {
				kept = append(kept, e.clone())
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return merge([][]Entry{kept}), nil
}

// readOn visits the entries of a log from where the last call has ended, up to a position.
func (t *Tail) readOn(f *os.File, log record.Log, end uint64, visit func(Entry)) error {
	start, capacity := log.Region()
	position := t.next[log]
	if log.IsRing() {
		position = max(position, max(end, capacity)-capacity) &^ 7
	} else {
		end = min(end, capacity)
	}
	t.next[log] = end
	for position < end {
		// An entry that starts before the end of a ring runs on past that end.
		first, offset := position, position%capacity
		lapEnd := min(end, first+capacity-offset)
		data := make([]byte, min(end-first, capacity-offset+record.MaxEntrySize))
		if err := readBytes(f, data, logsOffset+int64(start+offset)); err != nil {
			return err
		}
		for position < lapEnd {
			e, ok := entryAt(data[position-first:], position)
			if !ok {
				position += 8
				continue
			}
			visit(e)
			position += e.Size()
		}
	}
	return nil
}

// clone returns a copy of e that does not keep the rest of its log in memory.
func (e Entry) clone() Entry {
	return Entry{Header: new(*e.Header), Name: strings.Clone(e.Name), Text: strings.Clone(e.Text), stack: strings.Clone(e.stack)}
}

// Record returns a record that has only some of the entries that Next has returned.
func (t *Tail) Record(entries []Entry) (*Record, error) {
	f, err := os.Open(t.Path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the record: %w", err)
	}
	defer f.Close()
	r := &Record{programs: t.programs}
	if err := r.readPrograms(f, t.frames); err != nil {
		return nil, err
	}
	t.programs, t.frames = r.programs, nil
	for _, e := range entries {
		if r.Program(&e) != nil {
			r.Entries = append(r.Entries, e)
		}
	}
	return r, nil
}

// Append adds an entry that the file does not have, with a stack that is known already.
// The header must name one of the record's programs. The stack replaces that of any entry which was appended before.
func (r *Record) Append(h record.Header, text string, stack []match.Frame) {
	const noAddress = 0 // no call returns to the first byte of the code
	e := Entry{Header: &h, Text: text, stack: string(binary.NativeEndian.AppendUint32(nil, noAddress))}
	r.Program(&e).stacks.Store(e.stack, stack)
	r.Entries = append(r.Entries, e)
}

const sequenceOffset = stateOffset + int64(unsafe.Offsetof(record.State{}.Sequence))
