package render

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/rtsearch/rtsearch/diagnose/explain"
	"github.com/rtsearch/rtsearch/diagnose/monkey"
	"github.com/rtsearch/rtsearch/diagnose/mutate"
)

// A Progress shows that a long build, or run of tests, is alive. A short one shows nothing.
type Progress struct {
	stop, stopped chan struct{}

	mu       sync.Mutex
	compiled int
	tested   int
	last     string
	mutants  *mutate.Progress
	monkeys  *monkey.Progress
	inputs   *explain.Progress
}

const eraseLine = "\r\x1b[K"

// StartProgress shows progress on f. A terminal gets one line, which is erased
// at the end. Anything else gets a line now and then, if lasting is set.
func StartProgress(f *os.File, lasting bool) *Progress {
	p := &Progress{stop: make(chan struct{}), stopped: make(chan struct{})}
	go func() {
		defer close(p.stopped)
		switch out := (&sink{w: f}); {
		case capable(f):
			if p.repeat(time.Second, func(line string) { out.printf("%s%s", eraseLine, fit(f, line)) }) {
				out.printf(eraseLine)
			}
		case lasting:
			p.repeat(10*time.Second, func(line string) { out.printf("%s\n", line) })
		}
	}()
	return p
}

func (p *Progress) repeat(period time.Duration, show func(line string)) (shown bool) {
	for start, tick := time.Now(), time.Tick(period); ; shown = true {
		select {
		case <-p.stop:
			return shown
		case <-tick:
			show(p.describe(time.Since(start).Round(time.Second)))
		}
	}
}

func (p *Progress) describe(elapsed time.Duration) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if m := p.mutants; m != nil {
		line := fmt.Sprintf("rtsearch: mutating, %v, %d of %d tried, %d survived", elapsed, m.Done, m.Total, m.Survived)
		if m.Left > 0 {
			line += fmt.Sprintf(", about %v left", m.Left.Truncate(time.Second)+time.Second)
		}
		return line
	}
	if m := p.monkeys; m != nil {
		noun := "request"
		if m.Tests {
			noun = "run"
		}
		return fmt.Sprintf("rtsearch: provoking, %v, %s so far, %s", elapsed, Count(m.Requests, noun), crashes(m.Crashes))
	}
	if i := p.inputs; i != nil {
		return fmt.Sprintf("rtsearch: %s, %v, %s so far", i.Stage, elapsed, Count(i.Runs, "run"))
	}
	if p.tested > 0 {
		return fmt.Sprintf("rtsearch: testing, %v, %s so far (%s)", elapsed, Count(p.tested, "test"), Escape(p.last))
	}
	line := fmt.Sprint("rtsearch: building, ", elapsed)
	if p.compiled > 0 {
		line += fmt.Sprintf(", %s so far (%s)", Count(p.compiled, "package"), Escape(p.last))
	}
	return line
}

// fit keeps a line from wrapping, after which it could not be erased.
func fit(f *os.File, line string) string {
	if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 1 {
		return runewidth.Truncate(line, width-1, "…")
	}
	return line
}

// Compiled counts a package.
func (p *Progress) Compiled(pkg string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.compiled, p.last = p.compiled+1, pkg
}

// Tested counts tests of a package.
func (p *Progress) Tested(pkg string, tests int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tested, p.last = p.tested+tests, pkg
}

// Mutated counts mutants.
func (p *Progress) Mutated(mutants mutate.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.mutants = &mutants
}

// Provoked counts what monkeys do.
func (p *Progress) Provoked(monkeys monkey.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.monkeys = &monkeys
}

// Explained counts the runs of explain.
func (p *Progress) Explained(inputs explain.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inputs = &inputs
}

// Stop ends the display.
func (p *Progress) Stop() {
	close(p.stop)
	<-p.stopped
}
