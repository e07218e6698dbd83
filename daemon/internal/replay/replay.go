// Package replay gives each run of a program the same input, although that input comes from a pipe.
package replay

import (
	"io"
	"os"
	"sync"
)

// chunkSize is the most that an Input reads at once.
const chunkSize = 32 << 10

// An Input passes a stream on to one pipe at a time, and keeps a copy in memory for the next pipe. It reads
// the stream only as fast as the pipe is read. It is safe for concurrent use.
type Input struct {
	source io.Reader
	limit  int

	mu      sync.Mutex
	changed sync.Cond // signals a change to any field below
	writer  *os.File  // the end of the latest pipe; nil if no pipe is open
	kept    []byte    // what has been read from source, after the first dropped bytes
	dropped int64
	reading bool // a read of source is under way
	ended   bool // source has no more
}

// New returns an Input that gives up its copy once it has passed on more than limit bytes.
func New(source io.Reader, limit int) *Input {
	in := &Input{source: source, limit: limit}
	in.changed.L = &in.mu
	return in
}

// IsWhole reports whether the next pipe would get the stream from its start.
func (in *Input) IsWhole() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.dropped == 0
}

// Open ends the previous pipe, and returns a new one that yields the copy and then the rest of the stream.
// The caller must close the result.
func (in *Input) Open() (*os.File, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	go in.feed(writer, in.replaceWriter(writer))
	return reader, nil
}

// Close ends the latest pipe.
func (in *Input) Close() { in.replaceWriter(nil) }

// replaceWriter ends the latest pipe in favour of another. It returns the offset in the stream at which the copy starts.
func (in *Input) replaceWriter(writer *os.File) (offset int64) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.writer != nil {
		in.writer.Close()
	}
	in.writer = writer
	in.changed.Broadcast()
	return in.dropped
}

// feed writes the stream to a pipe from an offset on, until either of them ends.
func (in *Input) feed(writer *os.File, offset int64) {
	defer writer.Close()
	for {
		data := in.await(writer, offset)
		if len(data) == 0 {
			return
		}
		if _, err := writer.Write(data); err != nil {
			return // The program has ended, or has closed its input.
		}
		offset += int64(len(data))
	}
}

// await waits for the bytes at an offset of the stream. It returns none if the stream ends there, or if writer is replaced.
func (in *Input) await(writer *os.File, offset int64) []byte {
	in.mu.Lock()
	defer in.mu.Unlock()
	for in.writer == writer {
		data := in.kept[offset-in.dropped:]
		if len(data) > 0 || in.ended {
			return data
		}
		if offset > int64(in.limit) {
			in.kept, in.dropped = nil, offset
		}
		// A read cannot be interrupted. It has a goroutine of its own, so that its result can go to a later pipe.
		if !in.reading {
			in.reading = true
			go in.readChunk()
		}
		in.changed.Wait()
	}
	return nil
}

// readChunk adds the next bytes of the stream to the copy. A pipe cannot pass an error on, so any error ends the stream.
func (in *Input) readChunk() {
	chunk := make([]byte, chunkSize)
	n, err := in.source.Read(chunk)
	in.mu.Lock()
	defer in.mu.Unlock()
	in.kept = append(in.kept, chunk[:n]...)
	in.reading, in.ended = false, err != nil
	in.changed.Broadcast()
}
