// Package console shares the user's terminal between a prompt and a program.
//
// The program gets a pseudo-terminal of its own, which is relayed only while the
// program runs. So it keeps its terminal modes across a pause, and Ctrl-C can
// pause it instead of ending it. If standard input is not the terminal, and on
// Windows, there is no relay, and Ctrl-C arrives as a signal.
package console

import (
	"context"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

const prompt = "(rtsearch) "

// The keys that need care.
const (
	ctrlC = 0x03
	ctrlE = 0x05
	ctrlU = 0x15
)

// A Console is the user's terminal.
type Console struct {
	keyboard *os.File
	keys     keys
	editor   *term.Terminal
	relay    *relay // nil if the program has no terminal of its own
}

// Open returns the console, if standard output is a terminal with a keyboard,
// and this process is not a background job.
func Open() (_ *Console, ok bool) {
	if !isTerminal(os.Stdout) || background() {
		return nil, false
	}
	c := &Console{keyboard: os.Stdin}
	if !isTerminal(os.Stdin) {
		var err error
		if c.keyboard, err = os.OpenFile(keyboardPath, os.O_RDWR, 0); err != nil {
			return nil, false
		}
	}
	c.keys.from = c.keyboard
	c.editor = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{&c.keys, os.Stdout}, prompt)
	c.editor.History = history{c.editor.History}
	return c, true
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Close releases the program's terminal.
func (c *Console) Close() {
	if c.relay != nil {
		c.relay.close()
		c.relay = nil
	}
}

// NewTerminal makes the program's terminal, and returns its path. The path is
// empty if the program is to use this process's streams.
func (c *Console) NewTerminal() (path string, err error) {
	if c.keyboard == os.Stdin {
		c.relay, path, err = newRelay()
	}
	return path, err
}

// Lend gives the terminal to the program until reclaim is called. Ctrl-C ends
// the context that it returns.
func (c *Console) Lend(ctx context.Context) (_ context.Context, reclaim func(), _ error) {
	if c.relay == nil {
		return ctx, func() {}, nil
	}
	restore, err := c.raw()
	if err != nil {
		return nil, nil, err
	}
	ctx, pause := context.WithCancel(ctx)
	stop := c.relay.start(pause)
	return ctx, func() { stop(); restore(); pause() }, nil
}

// ReadLine shows the prompt and reads a line, or returns [io.EOF]. When ctx is
// done, it drops what has been typed.
func (c *Console) ReadLine(ctx context.Context) (string, error) {
	restore, err := c.raw()
	if err != nil {
		return "", err
	}
	defer restore()
	if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		_ = c.editor.SetSize(width, height) // ReadLine meets the same failure
	}
	c.keys.ctx = ctx
	line, err := c.editor.ReadLine()
	if c.keys.withdrawn {
		c.keys.withdrawn = false
		return "", ctx.Err()
	} else if err != nil {
		_, _ = os.Stdout.WriteString("\r\n")
	}
	return line, err
}

func (c *Console) raw() (restore func(), _ error) {
	fd := int(c.keyboard.Fd())
	state, err := term.MakeRaw(fd)
	if err != nil {
		return nil, err
	}
	return func() { _ = term.Restore(fd, state) }, nil
}

// keys feeds the line editor one key at a time, so that what is typed ahead is
// left for the program. Ctrl-C clears the line, where the editor would quit.
type keys struct {
	from      *os.File
	ctx       context.Context
	withdrawn bool // the line was ended for ctx's sake
}

func (k *keys) Read(p []byte) (int, error) {
	if k.withdrawn = !readable(k.ctx, k.from); k.withdrawn {
		return copy(p, []byte{ctrlE, ctrlU, '\r'}), nil
	}
	n, err := k.from.Read(p[:1])
	if n == 1 && p[0] == ctrlC {
		n = copy(p, []byte{ctrlE, ctrlU})
	}
	return n, err
}

// A history leaves out empty lines and repetitions.
type history struct{ term.History }

func (h history) Add(line string) {
	if strings.TrimSpace(line) != "" && (h.Len() == 0 || h.At(0) != line) {
		h.History.Add(line)
	}
}
