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
	editor   *term.Terminal
	relay    *relay // nil if the program has no terminal of its own
}

// Open returns the console, if standard output is a terminal with a keyboard.
func Open() (_ *Console, ok bool) {
	if !isTerminal(os.Stdout) {
		return nil, false
	}
	c := &Console{keyboard: os.Stdin}
	if !isTerminal(os.Stdin) {
		var err error
		if c.keyboard, err = os.OpenFile(keyboardPath, os.O_RDWR, 0); err != nil {
			return nil, false
		}
	}
	c.editor = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{&keys{from: c.keyboard}, os.Stdout}, prompt)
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

// NewTerminal replaces the program's terminal, and returns the path of the new
// one. The path is empty if the program is to use this process's streams.
func (c *Console) NewTerminal() (path string, err error) {
	c.Close()
	if c.keyboard != os.Stdin {
		return "", nil
	}
	c.relay, path, err = newRelay()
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

// ReadLine shows the prompt and reads a line, or returns [io.EOF]. Once ctx is
// done, the console can only be closed.
func (c *Console) ReadLine(ctx context.Context) (string, error) {
	restore, err := c.raw()
	if err != nil {
		return "", err
	}
	defer restore()
	if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		_ = c.editor.SetSize(width, height) // ReadLine meets the same failure
	}
	type result struct {
		line string
		err  error
	}
	read := make(chan result, 1)
	go func() {
		line, err := c.editor.ReadLine()
		read <- result{line, err}
	}()
	var r result
	select {
	case r = <-read:
	case <-ctx.Done():
		r.err = ctx.Err()
	}
	if r.err != nil {
		_, _ = os.Stdout.WriteString("\r\n")
	}
	return r.line, r.err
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
type keys struct{ from io.Reader }

func (k *keys) Read(p []byte) (int, error) {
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
