//go:build unix

package console

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// A relay joins the user's terminal to the program's.
type relay struct {
	master, slave *os.File // the slave stays open, so the master never hangs up
	wake, waker   *os.File // a pipe that ends the copying
	masterFD      int      // kept, since each call of Fd makes the file block again
	resized       chan os.Signal

	typed   []byte // what the program's terminal has not yet accepted
	midLine bool   // the program's last output did not end its line
}

func newRelay() (_ *relay, path string, err error) {
	r := &relay{resized: make(chan os.Signal, 1)}
	if r.master, r.slave, err = pty.Open(); err == nil {
		r.wake, r.waker, err = os.Pipe()
	}
	if err == nil {
		r.masterFD = int(r.master.Fd())
		err = unix.SetNonblock(r.masterFD, true)
	}
	if err != nil {
		r.close()
		return nil, "", fmt.Errorf("cannot make a terminal for the program: %w", err)
	}
	// With the defaults, the program would work too.
	if modes, err := term.GetState(unix.Stdin); err == nil {
		_ = term.Restore(int(r.slave.Fd()), modes)
	}
	resize := func() { _ = pty.InheritSize(os.Stdin, r.slave) }
	resize()
	signal.Notify(r.resized, unix.SIGWINCH)
	go func() { // until close
		for range r.resized {
			resize()
		}
	}()
	return r, r.slave.Name(), nil
}

func (r *relay) close() {
	signal.Stop(r.resized)
	close(r.resized)
	for _, f := range []*os.File{r.master, r.slave, r.wake, r.waker} {
		_ = f.Close()
	}
}

// start copies both ways, and calls pause at Ctrl-C. When stop returns, all that
// the program wrote is on the screen, and the cursor is at the start of a line.
func (r *relay) start(pause func()) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		if r.copy(pause) != nil {
			pause()
			_, _ = r.wake.Read(make([]byte, 1))
		}
	}()
	return func() {
		_, _ = r.waker.Write([]byte{0})
		<-stopped
		// The bound is for a child of the program, which is not paused.
		for range 64 {
			if !r.show() {
				break
			}
		}
		if r.midLine {
			_, _ = os.Stdout.WriteString("\r\n")
			r.midLine = false
		}
	}
}

// copy uses select, which works on terminals on every system. A goroutine that
// is blocked in a read would steal the first key from the prompt.
func (r *relay) copy(pause func()) error {
	master, wake := r.masterFD, int(r.wake.Fd())
	buffer := make([]byte, 4096)
	for {
		var readable, writable unix.FdSet
		for _, fd := range []int{unix.Stdin, master, wake} {
			readable.Set(fd)
		}
		if len(r.typed) > 0 {
			writable.Set(master)
		}
		if _, err := unix.Select(max(master, wake)+1, &readable, &writable, nil, nil); errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return err
		}
		switch {
		case readable.IsSet(wake):
			_, err := r.wake.Read(buffer[:1])
			return err
		case readable.IsSet(unix.Stdin):
			n, err := os.Stdin.Read(buffer)
			if err != nil {
				return err
			}
			keys, _, interrupted := bytes.Cut(buffer[:n], []byte{ctrlC})
			if r.typed = append(r.typed, keys...); interrupted {
				pause()
			}
		case writable.IsSet(master):
			n, _ := unix.Write(master, r.typed)
			r.typed = r.typed[max(n, 0):]
		default:
			r.show()
		}
	}
}

// show copies some of the program's output, and reports whether there was any.
func (r *relay) show() bool {
	var buffer [16 << 10]byte
	n, _ := unix.Read(r.masterFD, buffer[:])
	if n <= 0 {
		return false
	}
	_, _ = os.Stdout.Write(buffer[:n])
	r.midLine = buffer[n-1] != '\n'
	return true
}
