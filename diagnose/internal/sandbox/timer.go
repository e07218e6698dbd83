package sandbox

import "time"

// A Timer limits the time of a program, without counting what its box spends on copying files for it.
type Timer struct {
	C <-chan time.Time // after a receive, call [Timer.Expired]

	timer   *time.Timer
	box     *Box
	copying time.Duration // how much has been made up for
}

// NewTimer starts a timer.
func (b *Box) NewTimer(limit time.Duration) *Timer {
	timer := time.NewTimer(limit)
	return &Timer{C: timer.C, timer: timer, box: b, copying: b.copyTime()}
}

// Expired reports whether the program has had all of its time. If not, C fires again.
func (t *Timer) Expired() bool {
	extra := t.box.copyTime() - t.copying
	if extra == 0 {
		return true
	}
	t.copying += extra
	t.timer.Reset(extra)
	return false
}

// copyTime waits for a copy that is under way.
func (b *Box) copyTime() (total time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range b.trees() {
		total += t.copyTime
	}
	return total
}
