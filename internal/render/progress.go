package render

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// A Progress shows that a long build, or a long run, is alive. A short one shows nothing.
// Its methods are safe for concurrent use.
type Progress struct {
	stop    chan struct{} // closed by Stop
	stopped chan struct{} // closed when the last line has been written or erased

	mu          sync.Mutex
	compiled    int      // how many packages have been compiled
	tested      int      // how many tests have run
	lastPackage string   // the package that was compiled or tested last
	activity    Activity // nil until a command has begun its own work
}

// An Activity describes how far a command has come with its own work, as in "mutating, 5s, 3 of 80 tried".
type Activity func(elapsed time.Duration) string

const eraseLine = "\r\x1b[K"

// StartProgress starts to show progress on f. A terminal gets one line, which is updated each second and
// erased at the end. Any other file cannot be erased, and gets a line every ten seconds if mayLeaveLines is set.
func StartProgress(f *os.File, mayLeaveLines bool) *Progress {
	p := &Progress{stop: make(chan struct{}), stopped: make(chan struct{})}
	go func() {
		defer close(p.stopped)
		out := &stickyWriter{w: f}
		switch {
		case supportsEscapes(f):
			shown := p.repeat(time.Second, func(line string) { out.printf("%s%s", eraseLine, fit(f, line)) })
			if shown {
				out.printf(eraseLine)
			}
		case mayLeaveLines:
			p.repeat(10*time.Second, func(line string) { out.printf("%s\n", line) })
		}
	}()
	return p
}

// repeat calls show with a new line after each period, until Stop is called. It reports whether it has called
// show at all.
func (p *Progress) repeat(period time.Duration, show func(line string)) (shown bool) {
	start := time.Now()
	tick := time.Tick(period)
	for {
		select {
		case <-p.stop:
			return shown
		case <-tick:
			show("rtsearch: " + p.describe(time.Since(start).Round(time.Second)))
			shown = true
		}
	}
}

// describe returns the words for the latest phase that has begun: building, testing, or the command's own work.
func (p *Progress) describe(elapsed time.Duration) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.activity != nil:
		return p.activity(elapsed)
	case p.tested > 0:
		return fmt.Sprintf("testing, %v, %s so far (%s)", elapsed, Count(p.tested, "test"), Escape(p.lastPackage))
	case p.compiled > 0:
		return fmt.Sprintf("building, %v, %s so far (%s)", elapsed, Count(p.compiled, "package"), Escape(p.lastPackage))
	}
	return fmt.Sprint("building, ", elapsed)
}

// fit cuts a line to the width of the terminal, because a line that wraps cannot be erased.
func fit(f *os.File, line string) string {
	if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 1 {
		return runewidth.Truncate(line, width-1, "…")
	}
	return line
}

// Compiled counts a package that has been compiled.
func (p *Progress) Compiled(pkg string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.compiled++
	p.lastPackage = pkg
}

// Tested counts some tests of a package that have run.
func (p *Progress) Tested(pkg string, tests int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tested += tests
	p.lastPackage = pkg
}

// SetActivity makes the line show an activity, in place of the counts of packages and tests.
func (p *Progress) SetActivity(activity Activity) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.activity = activity
}

// Stop ends the display, and waits until the line is erased. It must be called exactly once.
func (p *Progress) Stop() {
	close(p.stop)
	<-p.stopped
}
