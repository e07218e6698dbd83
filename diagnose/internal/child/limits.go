package child

// This file watches a running program's time and memory.

import (
	"context"
	"errors"
	"os"
	"time"
)

// These errors say which of its [Limits] a program has exceeded.
var (
	ErrDeadline = errors.New("the program has run out of time")
	ErrMemory   = errors.New("the program takes too much memory")
)

// Limits say when [Process.Watch] stops waiting for a program. Each is optional.
type Limits struct {
	Deadline *Deadline

	// Memory limits [Process.Memory], which is measured once in each MemoryPeriod.
	Memory       uint64
	MemoryPeriod time.Duration

	// Check is called once in each CheckPeriod, on the goroutine that calls Watch. An error from it ends the wait.
	Check       func() error
	CheckPeriod time.Duration

	// Signals are passed on to the program during the wait. For [os.Kill], that means a call of [Process.Kill].
	Signals <-chan os.Signal
}

// Watch waits for the program to end, and then returns nil. It returns earlier with
// [ErrDeadline], [ErrMemory], an error from [Limits.Check], or the cause of the context's end.
// The program is then still running, so that the caller can choose how to end it.
func (p *Process) Watch(ctx context.Context, limits Limits) error {
	var deadline, measure, check <-chan time.Time
	if limits.Deadline != nil {
		deadline = limits.Deadline.C
	}
	if limits.Memory > 0 {
		measure = time.Tick(limits.MemoryPeriod)
	}
	if limits.Check != nil {
		check = time.Tick(limits.CheckPeriod)
	}
	for {
		select {
		case <-p.done:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		case signal := <-limits.Signals:
			if signal == os.Kill {
				p.Kill()
			} else {
				p.tree.signal(signal)
			}
		case <-deadline:
			if limits.Deadline.Expired() {
				return ErrDeadline
			}
		case <-measure:
			p.peakMemory = max(p.peakMemory, p.Memory())
			if p.peakMemory > limits.Memory {
				return ErrMemory
			}
		case <-check:
			if err := limits.Check(); err != nil {
				return err
			}
		}
	}
}

// Memory returns the bytes of resident memory of the program's tree, plus [Process.OutputSize].
// Output counts because a program that prints without end can fill the disk, which may itself be in memory.
func (p *Process) Memory() uint64 { return p.tree.memory() + uint64(p.OutputSize()) }

// PeakMemory returns the most memory that [Process.Watch] has measured. It is zero if
// there was no limit on memory.
func (p *Process) PeakMemory() uint64 { return p.peakMemory }

// CPUTime returns the processor time that the program's tree has used.
func (p *Process) CPUTime() time.Duration { return p.tree.cpuTime() }

// OutputSize returns the size of the file that is the program's standard output, or zero if that is not a file.
func (p *Process) OutputSize() int64 {
	if file, ok := p.cmd.Stdout.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}

// A Deadline limits a program's time, and does not count the time for which rtsearch itself holds the program up.
type Deadline struct {
	// C fires when the deadline may have passed. The receiver must then call [Deadline.Expired].
	C <-chan time.Time

	timer       *time.Timer
	delay       func() time.Duration
	compensated time.Duration // the value of delay that the timer has allowed for
}

// NewDeadline returns a deadline that passes after the given time.
// The function delay returns a running total of the time that must not count.
func NewDeadline(limit time.Duration, delay func() time.Duration) *Deadline {
	timer := time.NewTimer(limit)
	return &Deadline{C: timer.C, timer: timer, delay: delay, compensated: delay()}
}

// Expired reports whether the program has had all of its time. If it has not, C fires again later.
func (d *Deadline) Expired() bool {
	extra := d.delay() - d.compensated
	if extra == 0 {
		return true
	}
	d.compensated += extra
	d.timer.Reset(extra)
	return false
}
