//go:build unix

package console

import (
	"bytes"
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// termiosPoll is how long it can take to notice that a silent program has changed its termios.
const termiosPoll = 20 * time.Millisecond

// maxKeyDelay is how long it can take to notice that the program wants keys that were typed ahead.
const maxKeyDelay = 100 * time.Millisecond

// copy copies the program's output to the user's terminal, and the user's keys to the program, until a byte
// arrives on the wake-up pipe. It never blocks in a read, because that read would later take a key that is
// meant for the prompt. It waits with select, which unlike poll works on terminals on every system.
func (r *Relay) copy(done chan<- struct{}) {
	defer close(done)
	master := r.masterFD
	wakeReader := int(r.wakeReader.Fd())
	keyboard := r.user.keyboard
	defer func() { _, _ = r.wakeReader.Read(make([]byte, 1)) }()
	// Keys that the program does not want stay unread, and would make select return at once.
	// So the keyboard is then left out until retry, after a delay that doubles each time.
	var delay time.Duration
	var retry time.Time
	for {
		var readable, writable unix.FdSet
		readable.Set(master)
		readable.Set(wakeReader)
		if r.pipeReader != nil {
			readable.Set(r.pipeFD)
		}
		wait := termiosPoll
		listening := r.user.ownsKeys()
		if left := time.Until(retry); left > 0 {
			wait, listening = min(wait, left), false
		}
		if listening {
			readable.Set(keyboard)
		}
		if len(r.pendingKeys) > 0 {
			writable.Set(master)
		}
		timeout := unix.NsecToTimeval(wait.Nanoseconds())
		_, err := unix.Select(max(master, wakeReader, keyboard, r.pipeFD)+1, &readable, &writable, nil, &timeout)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil || readable.IsSet(wakeReader) {
			return
		}
		if readable.IsSet(master) {
			r.showOutput()
		}
		if r.pipeReader != nil && readable.IsSet(r.pipeFD) {
			r.showPipedOutput()
		}
		switch {
		case !listening:
		case !readable.IsSet(keyboard) || !r.user.ownsKeys():
			delay = 0
		case r.wantsKeys():
			r.readKeys()
			delay = 0
		default:
			delay = min(2*delay+time.Millisecond, maxKeyDelay)
			retry = time.Now().Add(delay)
		}
		r.sendKeys()
		r.matchTermios()
	}
}

// wantsKeys reports whether what has been typed is for the program. A key that is read cannot
// be put back, so with no prompt it is left for a pager or the shell until the program asks for it.
func (r *Relay) wantsKeys() bool {
	return r.options.Pause != nil || !sameInput(r.programTermios(), &r.user.initial) || r.awaitsInput()
}

// adoptTermios notices when another command of the pipeline has changed the user's termios. It makes them the
// initial termios, so that the relay does not undo them. The program gets them too, unless it has changed its
// own.
func (r *Relay) adoptTermios() {
	user := r.user
	if r.options.Pause != nil || user.current != user.initial {
		return
	}
	now, err := unix.IoctlGetTermios(user.fd, getTermios)
	if err != nil || *now == user.current || !user.inForeground() {
		return
	}
	if program := r.programTermios(); sameInput(program, &user.initial) && program.Oflag == user.initial.Oflag {
		_ = unix.IoctlSetTermios(int(r.slave.Fd()), setTermios, now)
	}
	user.initial, user.current = *now, *now
}

// matchTermios makes the user's terminal raw for input, or for output, if the program has changed how its own
// terminal treats that direction. The program's terminal then does the processing, exactly once.
func (r *Relay) matchTermios() {
	r.adoptTermios()
	modes := r.user.initial
	program := r.programTermios()
	if r.options.OwnKeyboard {
		makeRaw(&modes)
	} else if !sameInput(program, &modes) {
		makeRaw(&modes)
		// Keys that mean a signal go on reaching this process and its pipeline.
		modes.Lflag |= program.Lflag & unix.ISIG
		for _, key := range []int{unix.VINTR, unix.VQUIT, unix.VSUSP} {
			modes.Cc[key] = program.Cc[key]
		}
	}
	if !addsReturns(program) {
		modes.Oflag &^= unix.OPOST
	}
	r.user.setTermios(modes)
}

// readKeys queues what the user has typed for the program.
func (r *Relay) readKeys() {
	var buffer [4096]byte
	n, err := unix.Read(r.user.keyboard, buffer[:])
	if err != nil {
		return
	}
	keys := buffer[:n]
	user := &r.user.current
	if user.Lflag&unix.ECHO != 0 && r.programTermios().Lflag&unix.ECHO != 0 {
		r.pendingEcho = append(r.pendingEcho, bytes.ReplaceAll(keys, lf, crlf)...)
	}
	if user.Lflag&unix.ICANON != 0 && !bytes.HasSuffix(keys, lf) { // only Ctrl-D ends such a read without a line break
		keys = append(keys, user.Cc[unix.VEOF])
	}
	if before, _, found := bytes.Cut(keys, []byte{ctrlC}); found && r.options.Pause != nil {
		keys = before
		r.options.Pause()
	}
	r.pendingKeys = append(r.pendingKeys, keys...)
}

// sendKeys gives the program's terminal as many of the queued keys as it accepts.
func (r *Relay) sendKeys() {
	if len(r.pendingKeys) > 0 {
		n, _ := unix.Write(r.masterFD, r.pendingKeys)
		r.pendingKeys = r.pendingKeys[max(n, 0):]
	}
}

// showOutput copies some of the program's output, and reports whether there was any.
func (r *Relay) showOutput() bool {
	var buffer [16 << 10]byte
	n, _ := unix.Read(r.masterFD, buffer[:])
	if n <= 0 {
		return false
	}
	r.show(r.dropEcho(buffer[:n]))
	return true
}

// showPipedOutput is like showOutput, for the pipe of [Options.PipeOutput].
func (r *Relay) showPipedOutput() bool {
	if r.pipeReader == nil {
		return false
	}
	var buffer [16 << 10]byte
	n, _ := unix.Read(r.pipeFD, buffer[:])
	if n <= 0 {
		return false
	}
	output := buffer[:n]
	if addsReturns(r.programTermios()) { // the tracker expects output that the program's terminal has processed
		output = bytes.ReplaceAll(output, lf, crlf)
	}
	r.show(output)
	return true
}

// show writes output of the program to the user's terminal.
func (r *Relay) show(output []byte) {
	// The output may ask the terminal a question. The termios have to be right first, or the answer would be
	// echoed.
	r.matchTermios()
	r.enterScreen()
	r.user.write(r.tracker.Scan(output))
}

// dropEcho removes from the program's output the echo of a line that the user's terminal has already echoed.
func (r *Relay) dropEcho(output []byte) []byte {
	if len(r.pendingEcho) == 0 {
		return output
	}
	if rest, partial := bytes.CutPrefix(r.pendingEcho, output); partial {
		r.pendingEcho = rest
		return nil
	}
	echo := r.pendingEcho
	r.pendingEcho = nil
	return bytes.Replace(output, echo, nil, 1)
}
