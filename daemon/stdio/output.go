package stdio

import (
	"bufio"
	"fmt"
	"os"
	"time"

	"github.com/google/go-dap"
)

// flushTimeout limits the wait for the last output of a program. A child of the program may keep the
// pipes open for ever.
const flushTimeout = time.Second

// openOutput returns the file for one of the program's streams. It is a pipe to the editor if path is empty.
func (b *bridge) openOutput(stream, path string) (*os.File, error) {
	if path == "" {
		return b.newOutputPipe(stream)
	}
	f, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf(`bad configuration: in "%sTo": %w`, stream, err)
	}
	b.outputFiles = append(b.outputFiles, f)
	return f, nil
}

// newOutputPipe returns a file for the program to write to. What it writes reaches the editor as
// "output" events of the given category.
func (b *bridge) newOutputPipe(category string) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	b.outputFiles = append(b.outputFiles, w)
	b.forwarding.Go(func() {
		defer r.Close()
		b.forwardOutput(category, bufio.NewReader(r))
	})
	return w, nil
}

// forwardOutput sends an event for each piece of output as it arrives, until the output ends.
// It reads whole runes, because JSON cannot carry a rune that is split between two events.
func (b *bridge) forwardOutput(category string, reader *bufio.Reader) {
	for {
		var text []rune
		for len(text) == 0 || reader.Buffered() > 0 && len(text) < reader.Size() {
			r, _, err := reader.ReadRune()
			if err != nil {
				return
			}
			text = append(text, r)
		}
		b.sendEvent("output", dap.OutputEventBody{Category: category, Output: string(text)})
	}
}

// flushOutput waits until the last output of a program that has ended has been sent.
func (b *bridge) flushOutput() {
	for _, w := range b.outputFiles {
		_ = w.Close()
	}
	flushed := make(chan struct{})
	go func() {
		b.forwarding.Wait()
		close(flushed)
	}()
	select {
	case <-flushed:
	case <-time.After(flushTimeout):
	}
}
