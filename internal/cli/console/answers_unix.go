//go:build unix

package console

import (
	"bytes"
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// Nearly every terminal answers this query, and always in the same way.
const statusQuery, statusAnswer = "\x1b[5n", "\x1b[0n"

// answerTimeout is how long a terminal may take to answer, as over a slow connection.
const answerTimeout = 2 * time.Second

// collectAnswers gives the program the terminal's answers to its queries, before the keyboard is taken from it.
// An answer that is still on its way would otherwise be typed at the prompt or the shell, and be lost to the
// program. A terminal answers in order, so all have come once it has answered one more query.
func (r *Relay) collectAnswers() {
	if !r.tracker.TakeQueried() || !r.readsSingleKeys() || !r.user.ownsKeys() {
		return
	}
	r.user.writeString(statusQuery)
	deadline := time.Now().Add(answerTimeout)
	for !bytes.Contains(r.pendingKeys, []byte(statusAnswer)) && awaitReadable(r.user.keyboard, deadline) {
		r.readKeys()
	}
	r.pendingKeys = bytes.Replace(r.pendingKeys, []byte(statusAnswer), nil, 1)
	r.sendKeys()
}

// awaitReadable waits until a file has something to read, and reports false if the deadline comes first.
func awaitReadable(fd int, deadline time.Time) bool {
	for time.Now().Before(deadline) {
		var readable unix.FdSet
		readable.Set(fd)
		timeout := unix.NsecToTimeval(time.Until(deadline).Nanoseconds())
		n, err := unix.Select(fd+1, &readable, nil, nil, &timeout)
		if !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
	return false
}
