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

// copy copies both ways until it is woken. It uses select, which works on terminals
// on every system. A goroutine that is blocked in a read would steal a key from the prompt.
func (r *Relay) copy(done chan<- struct{}) {
	defer close(done)
	master, wake, keyboard := r.masterFD, int(r.wake.Fd()), r.user.keyboard
	defer func() { _, _ = r.wake.Read(make([]byte, 1)) }()
	var delay time.Duration // it grows while there are keys that the program does not want
	var retry time.Time
	for {
		var readable, writable unix.FdSet
		readable.Set(master)
		readable.Set(wake)
		wait, listening := termiosPoll, r.user.readable()
		if left := time.Until(retry); left > 0 {
			wait, listening = min(wait, left), false
		}
		if listening {
			readable.Set(keyboard)
		}
		if len(r.typed) > 0 {
			writable.Set(master)
		}
		timeout := unix.NsecToTimeval(wait.Nanoseconds())
		_, err := unix.Select(max(master, wake, keyboard)+1, &readable, &writable, nil, &timeout)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil || readable.IsSet(wake) {
			return
		}
		if readable.IsSet(master) {
			r.show()
		}
		switch {
		case !listening:
		case !readable.IsSet(keyboard) || !r.user.readable():
			delay = 0
		case r.wantsKeys():
			r.readKeys()
			delay = 0
		default:
			delay = min(2*delay+time.Millisecond, maxKeyDelay)
			retry = time.Now().Add(delay)
		}
		if len(r.typed) > 0 {
			n, _ := unix.Write(master, r.typed)
			r.typed = r.typed[max(n, 0):]
		}
		r.matchTermios()
	}
}

// wantsKeys reports whether what has been typed is for the program. A key that is read cannot
// be put back, so with no prompt it is left for a pager or the shell until the program asks for it.
func (r *Relay) wantsKeys() bool {
	return r.options.Pause != nil || !sameInput(r.programTermios(), &r.user.initial) || r.awaitsInput()
}

// adoptTermios takes the termios that another command of the pipeline has set for the initial ones,
// so that the relay does not undo them. The program sees them too, as it would on a shared terminal.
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

// matchTermios makes the user's terminal raw as far as the program has changed its
// own. For a program that has changed nothing, it stays as it is.
func (r *Relay) matchTermios() {
	r.adoptTermios()
	modes, program := r.user.initial, r.programTermios()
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
	r.user.set(modes)
}

// readKeys queues what the user has typed for the program.
func (r *Relay) readKeys() {
	var buffer [4096]byte
	n, err := unix.Read(r.user.keyboard, buffer[:])
	if err != nil {
		return
	}
	keys, user := buffer[:n], &r.user.current
	if user.Lflag&unix.ECHO != 0 && r.programTermios().Lflag&unix.ECHO != 0 {
		r.echo = append(r.echo, bytes.ReplaceAll(keys, lf, crlf)...)
	}
	if user.Lflag&unix.ICANON != 0 && !bytes.HasSuffix(keys, lf) { // so Ctrl-D has ended the read
		keys = append(keys, user.Cc[unix.VEOF])
	}
	if before, _, found := bytes.Cut(keys, []byte{ctrlC}); found && r.options.Pause != nil {
		keys = before
		r.options.Pause()
	}
	r.typed = append(r.typed, keys...)
}

// show copies some of the program's output, and reports whether there was any.
func (r *Relay) show() bool {
	var buffer [16 << 10]byte
	n, _ := unix.Read(r.masterFD, buffer[:])
	if n <= 0 {
		return false
	}
	// The output may be a query, whose answer must not be echoed.
	r.matchTermios()
	r.enterScreen()
	r.user.write(r.tracker.Scan(r.dropEcho(buffer[:n])))
	return true
}

// dropEcho takes the second echo of a typed line out of the program's output.
func (r *Relay) dropEcho(output []byte) []byte {
	if len(r.echo) == 0 {
		return output
	} else if rest, partial := bytes.CutPrefix(r.echo, output); partial {
		r.echo = rest
		return nil
	}
	echo := r.echo
	r.echo = nil
	return bytes.Replace(output, echo, nil, 1)
}
