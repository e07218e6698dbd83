//go:build unix

package console

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/internal/cli/screen"
)

// A Relay gives a program a pseudo-terminal, and joins it to the user's terminal
// while the program runs. It starts out paused. Its methods are safe for concurrent
// use, and do nothing after Close or on a nil Relay.
type Relay struct {
	options                Options
	master, slave          *os.File // the program's terminal; the slave stays open, so the master never hangs up
	wakeReader, wakeWriter *os.File // the wake-up pipe; a byte in it ends the copying
	masterFD               int      // the result of master.Fd, each call of which makes the file blocking again
	pipeReader, pipeWriter *os.File // the pipe of [Options.PipeOutput], or nil
	pipeFD                 int      // like masterFD, for pipeReader
	signals                chan os.Signal

	mu        sync.Mutex
	copyDone  chan struct{} // closed when the copying goroutine has ended; nil while the relay is paused
	suspended bool          // Ctrl-Z has interrupted the copying, which SIGCONT resumes
	closed    bool

	// The copying goroutine owns these fields while it runs. At other times, mu guards them.
	user        *tty
	tracker     *screen.Tracker
	onScreen    bool   // the user's terminal has the program's modes and picture
	pendingKeys []byte // typed keys that the program's terminal has not yet accepted
	pendingEcho []byte // the echo that the program's terminal will repeat; see dropEcho
}

// NewRelay returns a relay for a program that would otherwise get these streams.
// It returns nil if they do not lead to a terminal that this process may use.
func NewRelay(options Options, streams ...*os.File) (_ *Relay, err error) {
	if !isTransparent && !options.OwnKeyboard { // Only a prompt is worth the drawbacks.
		return nil, nil
	}
	r := &Relay{options: options, user: openTTY(streams), signals: make(chan os.Signal, 8)}
	if r.user == nil {
		return nil, nil
	}
	r.tracker = screen.NewTracker(0, 0, r.readsSingleKeys)
	r.master, r.slave, err = pty.Open()
	if err == nil {
		r.wakeReader, r.wakeWriter, err = os.Pipe()
	}
	if err == nil {
		r.masterFD = int(r.master.Fd())
		err = unix.SetNonblock(r.masterFD, true)
	}
	if err == nil {
		err = unix.IoctlSetTermios(int(r.slave.Fd()), setTermios, &r.user.initial)
	}
	if err == nil && options.PipeOutput {
		err = r.openPipe()
	}
	if err != nil {
		r.Close()
		return nil, fmt.Errorf("cannot make a terminal for the program: %w", err)
	}
	r.resize()
	r.handleSignals()
	return r, nil
}

// Terminal returns the program's terminal, which the caller must not close. It is nil for a nil relay.
func (r *Relay) Terminal() *os.File {
	if r == nil {
		return nil
	}
	return r.slave
}

// Output returns the file that takes the place of the user's terminal as the program's standard output
// or error. The caller must not close it. It is nil for a nil relay.
func (r *Relay) Output() *os.File {
	if r != nil && r.pipeWriter != nil {
		return r.pipeWriter
	}
	return r.Terminal()
}

// openPipe makes the pipe of [Options.PipeOutput].
func (r *Relay) openPipe() (err error) {
	r.pipeReader, r.pipeWriter, err = os.Pipe()
	if err != nil {
		return err
	}
	r.pipeFD = int(r.pipeReader.Fd())
	// A program expects its writes to wait while the pipe is full.
	return errors.Join(unix.SetNonblock(r.pipeFD, true), unix.SetNonblock(int(r.pipeWriter.Fd()), false))
}

// withCopyingStopped stops any copying, and calls change with mu held. If change returns true, the
// program then gets the user's terminal, and the copying starts. On a nil or closed relay it does nothing.
func (r *Relay) withCopyingStopped(change func(wasCopying bool) (resume bool)) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return
	}
	wasCopying := r.copyDone != nil
	if wasCopying {
		_, _ = r.wakeWriter.Write([]byte{0})
		<-r.copyDone
		r.copyDone = nil
	}
	r.adoptTermios()
	if change(wasCopying) {
		// A paused program cannot redraw, so its picture keeps the old size until now. Otherwise a
		// terminal that has shrunk and grown again would leave the picture cut, and the program unaware.
		r.resize()
		r.matchTermios()
		r.enterScreen()
		r.copyDone = make(chan struct{})
		go r.copy(r.copyDone)
	}
}

// Resume gives the user's terminal to the program, with the modes and the picture that it had.
func (r *Relay) Resume() { r.withCopyingStopped(func(bool) bool { return true }) }

// Pause shows all that the program has written, and puts the user's terminal back as it was.
func (r *Relay) Pause() {
	r.withCopyingStopped(func(bool) bool {
		r.restoreUser()
		return false
	})
}

// Interject interrupts the program's output and calls write, which may write whole lines to the user's terminal.
func (r *Relay) Interject(write func()) {
	written := false
	r.withCopyingStopped(func(wasCopying bool) bool {
		r.leaveScreen()
		modes := r.user.initial
		if wasCopying { // the keyboard stays the program's, or keys would be echoed and edited meanwhile
			modes = r.user.current
		}
		modes.Oflag = r.user.initial.Oflag
		r.user.setTermios(modes)
		write()
		written = true
		return wasCopying
	})
	if !written { // the relay is nil or closed
		write()
	}
}

// Reset pauses the relay, and forgets a program that has ended. If the program has
// failed, Reset prints the text on its alternate screen, which may say why.
func (r *Relay) Reset(failed bool) {
	r.withCopyingStopped(func(bool) bool {
		r.finishOutput()
		if text := r.tracker.AlternateText(); failed && text != "" {
			_, _ = fmt.Fprintln(r.user.screen, text)
		}
		r.tracker, r.pendingEcho = screen.NewTracker(0, 0, r.readsSingleKeys), nil
		r.resize()
		return false
	})
}

// Replace forgets the modes and the picture of a program that a new one has replaced.
// Unlike Reset it reads no output, since what is waiting is already output of the new program.
func (r *Relay) Replace() {
	r.withCopyingStopped(func(wasCopying bool) bool {
		if !wasCopying { // otherwise the tracker has seen both programs, and must still undo their modes
			r.tracker, r.pendingEcho = screen.NewTracker(0, 0, r.readsSingleKeys), nil
			r.resize()
		}
		return wasCopying
	})
}

// Close pauses the relay for good, and releases the program's terminal.
func (r *Relay) Close() {
	r.withCopyingStopped(func(bool) bool {
		if r.masterFD != 0 { // otherwise NewRelay has failed
			r.finishOutput()
			r.closeForChildren()
		}
		r.closed = true
		signal.Stop(r.signals)
		close(r.signals)
		r.user.close()
		for _, f := range []*os.File{r.master, r.slave, r.wakeReader, r.wakeWriter, r.pipeReader, r.pipeWriter} {
			_ = f.Close()
		}
		return false
	})
}

// closeForChildren closes the program's terminal. If children of the program still have it open, it starts a
// cat process to show what they write. That process ends when the last child has closed the terminal.
func (r *Relay) closeForChildren() {
	modes := r.user.initial
	modes.Oflag &^= unix.OPOST // the user's terminal processes the output
	// The keyboard returns to the shell, so a child that reads must get the end of its input at once.
	modes.Lflag &^= unix.ICANON
	modes.Cc[unix.VMIN], modes.Cc[unix.VTIME] = 0, 0
	_ = unix.IoctlSetTermios(int(r.slave.Fd()), setTermios, &modes)
	_ = r.slave.Close()

	master := []unix.PollFd{{Fd: int32(r.masterFD), Events: unix.POLLIN}}
	_, _ = unix.Poll(master, 0)
	if master[0].Revents == unix.POLLHUP || !isTransparent {
		return
	}
	_ = unix.SetNonblock(r.masterFD, false)
	cat := exec.Command("cat")
	cat.Dir = "/"
	cat.Stdin = r.master
	cat.Stdout = r.user.screen
	cat.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if cat.Start() == nil { // with no cat, the children run on, but their writes fail
		_ = cat.Process.Release()
	}
}

// finishOutput is restoreUser for a program that has ended. It also writes
// any unfinished escape sequence or character, which nothing will complete now.
func (r *Relay) finishOutput() {
	r.drain()
	r.user.write(r.tracker.Flush())
	r.restoreUser()
}

// restoreUser shows the waiting output, and gives the user's terminal back its default modes and its initial
// termios.
func (r *Relay) restoreUser() {
	r.leaveScreen()
	r.collectAnswers()
	if r.options.Pause != nil || r.options.Prompt { // a prompt follows
		r.user.writeString(r.tracker.EndLine())
	}
	r.user.setTermios(r.user.initial)
	r.suspended = false
}

// enterScreen gives the user's terminal the program's modes and picture, unless it has them already.
func (r *Relay) enterScreen() {
	if !r.onScreen {
		r.user.writeString(r.tracker.Enter())
		r.onScreen = true
	}
}

// drain shows the output that is waiting.
func (r *Relay) drain() {
	// The loop is bounded, because the program or one of its children may still be writing.
	for range 64 {
		fromTerminal, fromPipe := r.showOutput(), r.showPipedOutput()
		if !fromTerminal && !fromPipe {
			break
		}
	}
}

// leaveScreen shows the waiting output, and undoes enterScreen.
func (r *Relay) leaveScreen() {
	r.drain()
	if r.onScreen {
		r.user.writeString(r.tracker.Leave())
		r.onScreen = false
	}
}

// resize gives the program's terminal and the tracker the size of the user's terminal.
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

// readsSingleKeys reports whether the program has turned off the line editing of its terminal.
func (r *Relay) readsSingleKeys() bool { return r.programTermios().Lflag&unix.ICANON == 0 }
