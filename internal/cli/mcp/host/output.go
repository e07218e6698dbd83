package host

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"github.com/rtsearch/rtsearch/internal/emulator"
)

// MaxKept is how many bytes of a program's latest output are kept.
const MaxKept = 1 << 20

// The size of a program's terminal.
const columns, rows = 120, 36

// An Output collects what a program writes to a pipe or a pseudo-terminal. It is safe for concurrent use.
type Output struct {
	reader, writer *os.File
	// Flush writes the marker to writer, and knows that all earlier output has been collected when the marker comes out.
	marker  []byte
	flushed chan struct{}

	mu        sync.Mutex
	kept      []byte
	total     int64 // how many bytes have come
	lastWrite time.Time
	screen    *emulator.Emulator // nil for a pipe
}

func newOutput(terminal bool) (_ *Output, err error) {
	o := &Output{marker: []byte("\x00" + rand.Text()), flushed: make(chan struct{}, 1)}
	if terminal {
		err = o.openTerminal()
	} else {
		o.reader, o.writer, err = os.Pipe()
	}
	if err != nil {
		return nil, err
	}
	go o.collect()
	return o, nil
}

func (o *Output) openTerminal() (err error) {
	o.reader, o.writer, err = pty.Open()
	if err != nil {
		return fmt.Errorf("cannot open a terminal: %w", err)
	}
	_ = pty.Setsize(o.writer, &pty.Winsize{Cols: columns, Rows: rows}) // A program has a default for a terminal with no size.
	screen := vt.NewEmulator(columns, rows)
	screen.SetScrollbackSize(1)
	o.screen = &emulator.Emulator{Emulator: screen}
	// A program may wait for the answers to its queries. If it reads none, the emulator must not wait for it.
	answers := make(chan []byte, 64)
	go func() {
		defer close(answers)
		for {
			answer := make([]byte, 256)
			n, err := screen.Read(answer)
			if err != nil {
				return
			}
			select {
			case answers <- answer[:n]:
			default:
			}
		}
	}()
	go func() {
		for answer := range answers {
			_, _ = o.reader.Write(answer) // It fails only when the program has gone.
		}
	}()
	return nil
}

// collect stores the output until it ends.
func (o *Output) collect() {
	var pending []byte
	buffer := make([]byte, 32<<10)
	for {
		n, err := o.reader.Read(buffer)
		if err != nil {
			return
		}
		pending = append(pending, buffer[:n]...)
		for {
			before, after, found := bytes.Cut(pending, o.marker)
			if !found {
				break
			}
			o.store(before)
			pending = after
			select {
			case o.flushed <- struct{}{}:
			default:
			}
		}
		// The end may be the first part of a marker.
		whole := len(pending)
		if start := bytes.LastIndexByte(pending, o.marker[0]); start >= 0 && bytes.HasPrefix(o.marker, pending[start:]) {
			whole = start
		}
		o.store(pending[:whole])
		pending = pending[whole:]
	}
}

func (o *Output) store(data []byte) {
	if len(data) == 0 {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.kept) > 2*MaxKept {
		o.kept = append(o.kept[:0], o.kept[len(o.kept)-MaxKept:]...)
	}
	o.kept = append(o.kept, data...)
	o.total += int64(len(data))
	o.lastWrite = time.Now()
	if o.screen != nil {
		o.screen.Draw(data)
	}
}

// ioTimeout limits the wait for a terminal that takes no more, as after Ctrl-S.
const ioTimeout = 5 * time.Second

// Flush waits until all that the program has written so far has been collected.
func (o *Output) Flush() {
	select {
	case <-o.flushed: // An earlier call has given up on its marker.
	default:
	}
	if writeInTime(o.writer, o.marker) != nil {
		return
	}
	select {
	case <-o.flushed:
	case <-time.After(ioTimeout):
	}
}

// Type sends keys to the program's terminal.
func (o *Output) Type(keys string) error { return writeInTime(o.reader, []byte(keys)) }

// writeInTime gives up waiting for a write after ioTimeout. A file that a child process has inherited takes no deadline.
func writeInTime(f *os.File, data []byte) error {
	written := make(chan error, 1)
	go func() {
		_, err := f.Write(data)
		written <- err
	}()
	select {
	case err := <-written:
		return err
	case <-time.After(ioTimeout):
		return errors.New("the program does not read its terminal")
	}
}

// Since returns what is kept of the output from an offset on, and the offset of its end.
func (o *Output) Since(offset int64) (text string, end int64) {
	o.mu.Lock()
	defer o.mu.Unlock()
	length := min(o.total-offset, int64(len(o.kept)), MaxKept)
	return string(o.kept[int64(len(o.kept))-length:]), o.total
}

// LastWrite returns when the latest output came. It is zero if none has come.
func (o *Output) LastWrite() time.Time {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.lastWrite
}

// Screen returns the text on the program's terminal.
func (o *Output) Screen() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return strings.TrimRight(o.screen.String(), " \n")
}

func (o *Output) close() {
	o.writer.Close()
	o.reader.Close()
	if o.screen == nil {
		return
	}
	if answers, ok := o.screen.InputPipe().(io.Closer); ok {
		_ = answers.Close()
	}
}
