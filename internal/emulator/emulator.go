// Package emulator keeps a copy of what a program has drawn on its terminal.
package emulator

import (
	"io"

	"github.com/charmbracelet/x/vt"
)

// An Emulator is a terminal that only listens. It answers no query, and keeps one line
// of scrollback, which is enough to tell that the output has scrolled.
type Emulator struct{ *vt.Emulator }

// New returns a blank terminal of a size.
func New(width, height int) Emulator {
	e := Emulator{vt.NewEmulator(width, height)}
	e.SetScrollbackSize(1)
	// The emulator would block on its answers, since nobody reads them.
	if answers, ok := e.InputPipe().(io.Closer); ok {
		_ = answers.Close()
	}
	return e
}

// Draw plays some output, and reports whether the emulator could follow it. A program
// can write anything, and if that makes the emulator panic, only the picture may be lost.
func (e Emulator) Draw(output []byte) (ok bool) {
	defer func() { ok = recover() == nil }()
	_, _ = e.Write(output) // It fails only after Close.
	return true
}
