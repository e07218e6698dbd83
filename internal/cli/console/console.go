// Package console shares the user's terminal between rtsearch and a program.
//
// The program gets a pseudo-terminal of its own, which a [Relay] joins to the user's terminal only
// while the program runs. So the user's terminal can be restored at each pause and at the end, and
// the program finds its own terminal as it left it. On Windows there is no relay.
//
// A [Console] reads the lines of the prompt (console.go) from a keyboard (the keyboard files). The relay's methods are in
// relay_unix.go, its copying loop is in copy_unix.go, and its handling of signals is in signals_unix.go. tty_unix.go
// wraps the user's terminal, and waiting_linux.go finds out whether the program waits for input.
// answers_unix.go gives the program the terminal's answers to its queries before a pause.
// "Termios" are a terminal's settings in the kernel, such as echo; see termios(3).
package console

import (
	"context"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/rtsearch/rtsearch/internal/render"
)

const prompt = "(rtsearch) "

// The control keys that this package acts on or sends.
const (
	ctrlC = 0x03
	ctrlE = 0x05
	ctrlU = 0x15
)

// Options say how a [Relay] treats the keyboard.
type Options struct {
	// Pause is set if there is a prompt. The relay calls it on reading a Ctrl-C that has not
	// become a signal. It must not call the relay or wait for it.
	Pause func()
	// Prompt says that a prompt follows each pause although Pause is nil, so that Ctrl-C is the program's.
	Prompt bool
	// OwnKeyboard says that no other command of a pipeline reads the keyboard,
	// so the terminal can be in raw mode whenever the program runs.
	OwnKeyboard bool
	// Suspend lets Ctrl-Z stop the program and this process. A debugged program cannot be stopped.
	Suspend bool
	// PipeOutput makes [Relay.Output] a pipe, for a program that must not find a terminal on its
	// standard streams.
	PipeOutput bool
}

// A Console is the user's terminal, as the prompt uses it.
type Console struct {
	keyboard *os.File
	keys     keyReader
	editor   *term.Terminal
}

// Open returns the console, if standard output is a terminal with a keyboard,
// and this process is not a background job.
func Open() (_ *Console, ok bool) {
	if !IsTerminal(os.Stdout) || inBackground() {
		return nil, false
	}
	c := &Console{keyboard: os.Stdin}
	if !IsTerminal(os.Stdin) {
		var err error
		c.keyboard, err = os.OpenFile(keyboardPath, os.O_RDWR, 0)
		if err != nil {
			return nil, false
		}
	}
	c.keys.from.file = c.keyboard
	c.editor = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{&c.keys, os.Stdout}, prompt)
	c.editor.History = history{c.editor.History}
	return c, true
}

// IsTerminal reports whether a file is a terminal.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// ReadLine shows the prompt and reads a line, or returns [io.EOF] at Ctrl-D. When
// ctx is done, it drops what has been typed, and returns the context's error.
func (c *Console) ReadLine(ctx context.Context) (string, error) {
	restore, err := c.makeRaw()
	if err != nil {
		return "", err
	}
	defer restore()
	render.EnableEscapes(os.Stdout) // the line editor needs them, and a program that shares the console may have turned them off
	if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		_ = c.editor.SetSize(width, height) // if the terminal fails, the editor's ReadLine reports that
	}
	c.keys.ctx = ctx
	line, err := c.editor.ReadLine()
	if c.keys.cancelled {
		c.keys.cancelled = false
		return "", ctx.Err()
	}
	if err != nil {
		_, _ = os.Stdout.WriteString("\r\n")
	}
	return line, err
}

// Interject writes whole lines above the prompt, and keeps what has been typed. Any goroutine may call it.
func (c *Console) Interject(lines string) {
	_, _ = c.editor.Write([]byte(lines)) // if the terminal fails, ReadLine reports that
}

// makeRaw puts the keyboard in raw mode, as the line editor needs it.
func (c *Console) makeRaw() (restore func(), _ error) {
	fd := int(c.keyboard.Fd())
	state, err := term.MakeRaw(fd)
	if err != nil {
		return nil, err
	}
	return func() { _ = term.Restore(fd, state) }, nil
}

// A keyReader feeds the line editor one byte at a time, so that keys that are typed ahead are left
// for the program. It makes Ctrl-C clear the line, because the editor itself would quit at that key.
type keyReader struct {
	from      keyboard
	ctx       context.Context
	cancelled bool // Read has cleared and ended the line, because ctx is done
}

func (k *keyReader) Read(p []byte) (int, error) {
	k.cancelled = !k.from.await(k.ctx)
	if k.cancelled {
		return copy(p, []byte{ctrlE, ctrlU, '\r'}), nil
	}
	n, err := k.from.Read(p[:1])
	if n == 1 && p[0] == ctrlC {
		n = copy(p, []byte{ctrlE, ctrlU})
	}
	return n, err
}

// A history is the line editor's history, without empty lines and immediate repetitions.
type history struct{ term.History }

func (h history) Add(line string) {
	if strings.TrimSpace(line) != "" && (h.Len() == 0 || h.At(0) != line) {
		h.History.Add(line)
	}
}
