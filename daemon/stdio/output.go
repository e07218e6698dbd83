package stdio

import (
	"bufio"
	"os"
	"time"

	"github.com/google/go-dap"
)

// copy turns a stream of the program's into events, and splits no rune between two.
func (b *bridge) copy(category string, from *os.File) {
	defer from.Close()
	for reader := bufio.NewReader(from); ; {
		var text []rune
		for len(text) == 0 || reader.Buffered() > 0 && len(text) < reader.Size() {
			r, _, err := reader.ReadRune()
			if err != nil {
				return
			}
			text = append(text, r)
		}
		b.send(map[string]any{"type": "event", "event": "output", "body": dap.OutputEventBody{Category: category, Output: string(text)}})
	}
}

// flush waits for the last output of a program that has ended.
func (b *bridge) flush() {
	for _, w := range b.outputs {
		_ = w.Close()
	}
	copied := make(chan struct{})
	go func() { b.copying.Wait(); close(copied) }()
	select {
	case <-copied:
	case <-time.After(time.Second): // a child of the program holds the pipe
	}
}
