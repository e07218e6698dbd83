//go:build unix

package console

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"sync"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/internal/cli/screen"
)

// A Relay gives a program a pseudo-terminal, and joins that to the user's terminal
// while the program runs. It starts out paused. Its methods are safe for concurrent
// use, and do nothing after Close or on a nil Relay.
type Relay struct {
	options       Options
	master, slave *os.File // the slave stays open, so the master never hangs up
	wake, waker   *os.File // a pipe that ends the copying
	masterFD      int      // kept, since each call of Fd makes the file block again
	signals       chan os.Signal

	mu        sync.Mutex
	copied    chan struct{} // closed when the copying has ended; nil if there is none
	suspended bool          // by Ctrl-Z, while it was copying
	closed    bool

	// These belong to the goroutine that copies, if there is one, and else to the holder of mu.
	user     *tty
	tracker  *screen.Tracker
	onScreen bool   // the user's terminal has the program's modes and picture
	typed    []byte // what the program's terminal has not yet accepted
	echo     []byte // what it will echo of a line that the user's terminal has echoed already
}

// NewRelay returns a relay for a program that would otherwise get these streams.
// It returns nil if they do not lead to a terminal that this process may use.
func NewRelay(options Options, streams ...*os.File) (_ *Relay, err error) {
	// On other systems a terminal of its own costs a program the children that
	// outlive it, and the lines that it does not read. Only a prompt is worth that.
	if runtime.GOOS != "linux" && !options.OwnKeyboard {
		return nil, nil
	}
	r := &Relay{options: options, user: openTTY(streams), tracker: screen.NewTracker(0, 0), signals: make(chan os.Signal, 8)}
	if r.user == nil {
		return nil, nil
	}
	if r.master, r.slave, err = pty.Open(); err == nil {
		r.wake, r.waker, err = os.Pipe()
	}
	if err == nil {
		r.masterFD = int(r.master.Fd())
		err = errors.Join(unix.SetNonblock(r.masterFD, true), unix.IoctlSetTermios(int(r.slave.Fd()), setTermios, &r.user.initial))
	}
	if err != nil {
		r.Close()
		return nil, fmt.Errorf("cannot make a terminal for the program: %w", err)
	}
	r.resize()
	r.handleSignals()
	return r, nil
}

// Terminal returns the program's terminal, which stays the relay's. It is nil for a nil relay.
func (r *Relay) Terminal() *os.File {
	if r == nil {
		return nil
	}
	return r.slave
}

// locked calls change with the copying stopped. That goes on if change returns true.
func (r *Relay) locked(change func(wasCopying bool) bool) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return
	}
	wasCopying := r.copied != nil
	if wasCopying {
		_, _ = r.waker.Write([]byte{0})
		<-r.copied
		r.copied = nil
	}
	r.adoptTermios()
	if change(wasCopying) {
		r.matchTermios()
		r.enterScreen()
		r.copied = make(chan struct{})
		go r.copy(r.copied)
	}
}

// Resume gives the user's terminal to the program, with the modes and the picture that it had.
func (r *Relay) Resume() { r.locked(func(bool) bool { return true }) }

// Pause shows all that the program has written, and puts the user's terminal back as it was.
func (r *Relay) Pause() {
	r.locked(func(bool) bool {
		r.release()
		return false
	})
}

// Interject calls write, which may write lines to the user's terminal, amid the program's output.
func (r *Relay) Interject(write func()) {
	written := false
	r.locked(func(wasCopying bool) bool {
		r.leaveScreen()
		modes := r.user.initial
		if wasCopying { // the keyboard stays the program's, or keys would be echoed and edited meanwhile
			modes = r.user.current
		}
		modes.Oflag = r.user.initial.Oflag
		r.user.set(modes)
		write()
		written = true
		return wasCopying
	})
	if !written {
		write()
	}
}

// Reset pauses the relay, and forgets a program that has ended. If it has failed,
// what it left on the alternate screen is shown, since that may say why.
func (r *Relay) Reset(failed bool) {
	r.locked(func(bool) bool {
		r.finish()
		if text := r.tracker.AlternateText(); failed && text != "" {
			_, _ = fmt.Fprintln(r.user.screen, text)
		}
		r.tracker, r.echo = screen.NewTracker(0, 0), nil
		r.resize()
		return false
	})
}

// Replace forgets the modes and the picture of a program that a new one has replaced.
// Unlike Reset it reads no output, since what is waiting is already the new program's.
func (r *Relay) Replace() {
	r.locked(func(wasCopying bool) bool {
		if !wasCopying { // otherwise the tracker has seen both programs, and must still undo their modes
			r.tracker, r.echo = screen.NewTracker(0, 0), nil
			r.resize()
		}
		return wasCopying
	})
}

// Close pauses the relay for good, and releases the program's terminal.
func (r *Relay) Close() {
	r.locked(func(bool) bool {
		if r.masterFD != 0 {
			r.finish()
			r.serveSurvivors()
		}
		r.closed = true
		signal.Stop(r.signals)
		close(r.signals)
		r.user.close()
		for _, f := range []*os.File{r.master, r.slave, r.wake, r.waker} {
			_ = f.Close()
		}
		return false
	})
}

// serveSurvivors closes the program's terminal. If children of the program still have it
// open, it leaves a cat that shows what they write, and that ends when the last has closed it.
func (r *Relay) serveSurvivors() {
	modes := r.user.initial
	modes.Oflag &^= unix.OPOST // the user's terminal processes the output
	// The keyboard is the shell's now, so a read is to find the end of the input.
	modes.Lflag &^= unix.ICANON
	modes.Cc[unix.VMIN], modes.Cc[unix.VTIME] = 0, 0
	_ = unix.IoctlSetTermios(int(r.slave.Fd()), setTermios, &modes)
	_ = r.slave.Close()

	master := []unix.PollFd{{Fd: int32(r.masterFD), Events: unix.POLLIN}}
	_, _ = unix.Poll(master, 0)
	if master[0].Revents == unix.POLLHUP || runtime.GOOS != "linux" {
		return
	}
	_ = unix.SetNonblock(r.masterFD, false)
	cat := exec.Command("cat")
	cat.Dir, cat.Stdin, cat.Stdout = "/", r.master, r.user.screen
	cat.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if cat.Start() == nil { // with no cat, the children run on, but their writes fail
		_ = cat.Process.Release()
	}
}

// finish is release for a program that has ended, and so will not complete a sequence or a character.
func (r *Relay) finish() {
	r.drain()
	r.user.write(r.tracker.Flush())
	r.release()
}

func (r *Relay) release() {
	r.leaveScreen()
	if r.options.Pause != nil { // a prompt follows
		r.user.writeString(r.tracker.EndLine())
	}
	r.user.set(r.user.initial)
	r.suspended = false
}

func (r *Relay) enterScreen() {
	if !r.onScreen {
		r.user.writeString(r.tracker.Enter(r.interactive()))
		r.onScreen = true
	}
}

// drain shows the output that is waiting.
func (r *Relay) drain() {
	// The bound is for a program, or a child of it, that is still writing.
	for range 64 {
		if !r.show() {
			break
		}
	}
}

func (r *Relay) leaveScreen() {
	r.drain()
	if r.onScreen {
		r.user.writeString(r.tracker.Leave(r.interactive()))
		r.onScreen = false
	}
}

func (r *Relay) resize() {
	if size, err := pty.GetsizeFull(r.user.screen); err == nil {
		r.tracker.Resize(int(size.Cols), int(size.Rows))
		_ = pty.Setsize(r.slave, size) // the program would work with the old size too
	}
}

// programTermios returns the termios of the program's terminal.
func (r *Relay) programTermios() *unix.Termios {
	modes, err := unix.IoctlGetTermios(int(r.slave.Fd()), getTermios)
	if err != nil {
		return &r.user.initial
	}
	return modes
}

// interactive reports whether the program reads single keys.
func (r *Relay) interactive() bool { return r.programTermios().Lflag&unix.ICANON == 0 }
