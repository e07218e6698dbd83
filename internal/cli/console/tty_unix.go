//go:build unix

package console

import (
	"bytes"
	"errors"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// A tty is the user's terminal. Its termios are changed only as far as a program
// needs, since the other commands of a pipeline may be using it too.
type tty struct {
	screen   *os.File // where output is written
	keyboard int      // the file descriptor that keys are read from, or -1
	fd       int      // the file descriptor of screen, for ioctl calls
	reopened bool     // reopen has opened screen and keyboard, so close has to close them

	initial unix.Termios // the termios as they would be without the program
	current unix.Termios // the termios that this process has set last
}

// openTTY returns the one terminal that some of the streams lead to. It returns nil
// if there is none or several, or if this process is a background job there.
func openTTY(streams []*os.File) *tty {
	terminals := slices.DeleteFunc(slices.Clone(streams), func(f *os.File) bool { return !IsTerminal(f) })
	if len(terminals) == 0 {
		return nil
	}
	for _, other := range terminals[1:] {
		if !sameTerminal(terminals[0], other) {
			return nil
		}
	}
	t := &tty{screen: terminals[len(terminals)-1], keyboard: -1}
	if isControlling(t.screen) {
		t.reopen()
	}
	if t.keyboard < 0 && IsTerminal(os.Stdin) {
		t.keyboard = unix.Stdin
	}
	t.fd = int(t.screen.Fd())
	initial, err := unix.IoctlGetTermios(t.fd, getTermios)
	if err != nil || !t.inForeground() {
		t.close()
		return nil
	}
	t.initial, t.current = *initial, *initial
	return t
}

// reopen opens the controlling terminal, since a stream may be open only for reading or only for
// writing. Reads must not block, because another process can take a key after select has seen it.
func (t *tty) reopen() {
	keyboard, err := unix.Open(keyboardPath, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	screen, err := os.OpenFile(keyboardPath, os.O_WRONLY, 0)
	if err != nil {
		_ = unix.Close(keyboard)
		return
	}
	t.keyboard = keyboard
	t.screen = screen
	t.reopened = true
}

func (t *tty) close() {
	if t.reopened {
		_ = unix.Close(t.keyboard)
		_ = t.screen.Close()
	}
}

// isControlling reports whether a file is this process's controlling terminal.
func isControlling(f *os.File) bool {
	_, err := unix.IoctlGetInt(int(f.Fd()), unix.TIOCGPGRP)
	return err == nil
}

// sameTerminal reports whether two files are one terminal. /dev/tty is a file of its own, so it needs the
// second test.
func sameTerminal(a, b *os.File) bool {
	infoA, errA := a.Stat()
	infoB, errB := b.Stat()
	return errA == nil && errB == nil && os.SameFile(infoA, infoB) || isControlling(a) && isControlling(b)
}

// inForeground reports whether this process may change and read the terminal without disturbing another job.
func (t *tty) inForeground() bool {
	group, err := unix.IoctlGetInt(t.fd, unix.TIOCGPGRP)
	return err != nil || group == unix.Getpgrp()
}

// hungUp reports whether the terminal is gone, as when its window has been closed.
func (t *tty) hungUp() bool {
	_, err := unix.IoctlGetTermios(t.fd, getTermios)
	return errors.Is(err, unix.EIO)
}

// setTermios changes the termios, unless another job is in the foreground.
func (t *tty) setTermios(modes unix.Termios) {
	if modes == t.current || !t.inForeground() {
		return
	}
	if err := unix.IoctlSetTermios(t.fd, setTermios, &modes); err == nil {
		t.current = modes
	}
}

// ownsKeys reports whether this process may read the keyboard. It may not if another
// command of the pipeline has changed the termios, to page or to ask for a password.
func (t *tty) ownsKeys() bool {
	now, err := unix.IoctlGetTermios(t.fd, getTermios)
	return t.keyboard >= 0 && err == nil && now.Lflag&inputFlags == t.current.Lflag&inputFlags && t.inForeground()
}

// inputFlags are the local modes that decide what a key does.
const inputFlags = unix.ICANON | unix.ECHO | unix.ISIG | unix.IEXTEN

// sameInput reports whether two termios treat keys alike.
func sameInput(a, b *unix.Termios) bool {
	return a.Lflag&inputFlags == b.Lflag&inputFlags && a.Iflag == b.Iflag && a.Cc == b.Cc
}

// makeRaw makes termios pass each key on as it is.
func makeRaw(modes *unix.Termios) {
	modes.Iflag &^= unix.IGNBRK | unix.BRKINT | unix.PARMRK | unix.ISTRIP | unix.INLCR | unix.IGNCR | unix.ICRNL | unix.IXON
	modes.Lflag &^= inputFlags | unix.ECHONL
	modes.Cc[unix.VMIN], modes.Cc[unix.VTIME] = 1, 0
}

// addsReturns reports whether a terminal with these termios writes "\r\n" for each "\n".
func addsReturns(modes *unix.Termios) bool {
	return modes.Oflag&unix.OPOST != 0 && modes.Oflag&unix.ONLCR != 0
}

var crlf, lf = []byte("\r\n"), []byte("\n")

// write gives the screen exactly these bytes. It leaves output processing on where
// it can, by taking out the carriage returns that the terminal will put back.
func (t *tty) write(output []byte) {
	if len(output) == 0 {
		return
	}
	modes := t.current
	if addsReturns(&modes) && bytes.Count(output, lf) != bytes.Count(output, crlf) {
		unprocessed := modes
		unprocessed.Oflag &^= unix.OPOST
		t.setTermios(unprocessed)
		defer t.setTermios(modes)
	}
	if addsReturns(&t.current) {
		output = bytes.ReplaceAll(output, crlf, lf)
	}
	_, _ = t.screen.Write(output) // a write fails if the terminal has hung up, and SIGHUP reports that
}

func (t *tty) writeString(output string) { t.write([]byte(output)) }
