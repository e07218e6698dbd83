// Package console shares the user's terminal between rtsearch and a program.
//
// The program gets a pseudo-terminal of its own, which a [Relay] joins to the user's
// only while the program runs. So the user's terminal can be put in order at each
// pause and at the end, and the program finds its own as it left it. On Windows
// there is no relay.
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

// Options say how a [Relay] treats the keyboard.
type Options struct {
	// Pause is set if there is a prompt. It is called at a Ctrl-C that does not arrive
	// as a signal, and must not wait for the relay.
	Pause func()
	// OwnKeyboard says that no other command of a pipeline reads the keyboard, so it
	// can be raw whenever the program runs.
	OwnKeyboard bool
	// Suspend lets Ctrl-Z stop the program and this process. A debugged program cannot be stopped.
	Suspend bool
}

// A Console is the user's terminal, as the prompt uses it.
type Console struct {
	keyboard *os.File
	keys     keys
	editor   *term.Terminal
}

// Open returns the console, if standard output is a terminal with a keyboard,
// and this process is not a background job.
func Open() (_ *Console, ok bool) {
	if !IsTerminal(os.Stdout) || background() {
		return nil, false
	}
	c := &Console{keyboard: os.Stdin}
	if !IsTerminal(os.Stdin) {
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

// IsTerminal reports whether a file is a terminal.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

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
