package suite

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
)

// A process is one run of a test binary, which has ended.
type process struct {
	tests    []*Test // in the order in which they began
	suspects []*Test // those that may have ended it, if it did not end by itself
	ending   Verdict // what they have done
	code     int
	output   string // a part of it
	lost     uint64
}

// pollPeriod is how often a process is asked for its progress.
const pollPeriod = 100 * time.Millisecond

// start runs the binary once.
func (r *runner) start(ctx context.Context, skipped []string, args ...string) (*process, error) {
	ledger, path, release, err := child.Share[agent.Ledger]()
	if err != nil {
		return nil, fmt.Errorf("cannot make room for the record of the tests: %w", err)
	}
	defer release()
	r.layout.open(ledger, skipped)

	// Not a pipe, which the processes that a test leaves behind would keep open.
	output, err := os.CreateTemp("", "rtsearch-output-")
	if err != nil {
		return nil, err
	}
	defer output.Close()
	_ = os.Remove(output.Name())

	cmd := exec.Command(r.binary.Path, slices.Concat(r.binary.Args, r.Args, args)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.binary.PackageDir, output, output
	cmd.Env = slices.Concat(cmd.Environ(), r.env, []string{agent.LedgerVariable + "=" + path})
	hung, err := r.await(ctx, cmd, ledger)
	if err != nil {
		return nil, err
	}
	hung = hung || ledger.Culprit == agent.Deadlock
	tests := r.layout.read(ledger, skipped)
	p := &process{output: excerpt(output), lost: ledger.Lost, ending: Panicked}
	p.code, _ = child.ExitCode(cmd.ProcessState)
	if hung {
		p.ending = Hung
	} else if ledger.Exited != 0 {
		p.ending = Exited
	}
	if ledger.Program == 0 {
		return nil, fmt.Errorf("the tests of %s did not start (exit code %d)%s", r.binary.ImportPath, p.code, quoted(p.output))
	}
	p.suspects = suspects(ledger, tests, hung)
	p.tests = slices.DeleteFunc(tests, func(t *Test) bool { return t == nil })
	return p, nil
}

// await runs a command, and kills it if no test begins or ends for too long.
func (r *runner) await(ctx context.Context, cmd *exec.Cmd, ledger *agent.Ledger) (hung bool, _ error) {
	kill := child.Group(cmd)
	if err := cmd.Start(); err != nil {
		return false, err
	}
	defer kill()
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // its state says how
		close(ended)
	}()
	var changes, begun uint64
	for latest, tick, running := time.Now(), time.Tick(pollPeriod), true; running; {
		select {
		case <-ended:
			running = false
		case <-tick:
		}
		if now := atomic.LoadUint64(&ledger.Changes); now != changes {
			changes, latest = now, time.Now()
		}
		if now := atomic.LoadUint64(&ledger.LastTest); now > begun && r.Progress != nil {
			r.Progress(r.binary.ImportPath, int(now-begun))
			begun = now
		}
		if hung = hung || running && r.Timeout > 0 && time.Since(latest) > r.Timeout; hung || ctx.Err() != nil {
			kill()
		}
	}
	return hung, context.Cause(ctx)
}

// suspects returns the test whose goroutine has ended a process, or else those that were at work.
func suspects(ledger *agent.Ledger, tests []*Test, hung bool) []*Test {
	if culprit := ledger.Credited(ledger.Culprit); !hung && ledger.Culprit != 0 && culprit < uint64(len(tests)) && tests[culprit] != nil {
		return []*Test{tests[culprit]}
	}
	var working, waiting []*Test
	for i, t := range tests {
		switch stored := &ledger.Tests[i]; {
		case t == nil || stored.Phase != agent.TestRunning || stored.Busy():
		case slices.ContainsFunc(t.children, func(sub *Test) bool { return sub.Verdict == "" }):
			waiting = append(waiting, t) // perhaps only for its parallel subtests to get their turn
		default:
			working = append(working, t)
		}
	}
	if len(working) == 0 {
		return waiting
	}
	return working
}

// excerpt returns the start and the end of a file, where a program says why it has failed.
func excerpt(f *os.File) string {
	const size = 1 << 10
	read := func(at, n int64) string {
		text, _ := io.ReadAll(io.NewSectionReader(f, at, n)) // it is only a help
		return strings.TrimSpace(string(text))
	}
	info, err := f.Stat()
	if err != nil || info.Size() <= 2*size {
		return read(0, 2*size)
	}
	return read(0, size) + "\n…\n" + read(info.Size()-size, size)
}

// quoted returns the end of a message that shows a program's output.
func quoted(output string) string {
	if output == "" {
		return ""
	}
	return ":\n\t" + strings.ReplaceAll(output, "\n", "\n\t")
}
