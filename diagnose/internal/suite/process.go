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
	"github.com/rtsearch/rtsearch/diagnose/internal/mapped"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A Tester runs the binary of one package. It is safe for concurrent use.
type Tester struct {
	binary *instrument.TestBinary
	env    []string
	layout *layout
}

// NewTester returns that of a package of a suite.
func NewTester(s *instrument.Suite, binary *instrument.TestBinary) (*Tester, error) {
	layout, err := newLayout(&binary.Binary)
	return &Tester{binary, s.Env, layout}, err
}

// Statements returns those that [Test.Reached] numbers. Some are nil, and never reached.
func (t *Tester) Statements() []*site.Site { return t.layout.statements }

// Offset returns the number of the first statement of a package.
func (t *Tester) Offset(p *site.Package) int { return t.layout.offsets[p] }

// A Trial says how to run a binary once.
type Trial struct {
	Args, Env []string
	Box       *sandbox.Box // to run in; nil for none
	Skipped   []string     // the names of tests
	Hasty     bool         // begin no test once one has failed, and record no command

	// Zero is no limit.
	Timeout time.Duration // with no test beginning or ending
	Memory  uint64        // in bytes, with its children and its output
	// Patient applies Timeout to tests whose usual time is not known. It then runs only while they
	// seem to hang, and not while they reach new statements, compute, or sleep for a set time.
	Patient bool

	Progress func(pkg string, tests int) // as in a [Config]
}

// A Process is one run of a test binary, which has ended.
type Process struct {
	Tests    []*Test // in the order in which they began
	Outside  *Test   // stands for TestMain and the initialisers
	Suspects []*Test // those that may have ended it, if it did not end by itself
	Ending   Verdict // what they have done
	Code     int
	Output   string // a part of it

	Peak     uint64 // the most memory that it was seen with, under a limit
	Starved  bool   // it has met the limit
	Stalled  bool   // it was ended at its timeout
	Replaced bool   // a mutant has replaced a command

	Refusals []permit.Refusal // what its box has kept it from
	lost     uint64
}

// pollPeriod is how often a process is asked for its progress.
const pollPeriod = 100 * time.Millisecond

// samplePeriod is how often a patient run is asked for its activity. The processor's time is too coarse for a shorter one.
const samplePeriod = 500 * time.Millisecond

// Try runs the binary once.
func (t *Tester) Try(ctx context.Context, trial Trial) (_ *Process, err error) {
	file, err := mapped.Create[agent.Ledger]()
	if err != nil {
		return nil, fmt.Errorf("cannot make room for the record of the tests: %w", err)
	}
	defer file.Close()
	defer file.Guard(&err)()
	ledger := file.Contents
	t.layout.open(ledger, trial.Skipped)
	ledger.Hasty = trial.Hasty
	ledgerPath, outputDir := file.Path, ""
	if trial.Box != nil {
		outputDir = trial.Box.SharedDir()
		if ledgerPath, err = trial.Box.Share(file.Path); err != nil {
			return nil, err
		}
	}

	// Not a pipe, which the processes that a test leaves behind would keep open.
	output, err := os.CreateTemp(outputDir, "rtsearch-output-")
	if err != nil {
		return nil, err
	}
	defer output.Close()
	_ = os.Remove(output.Name())

	cmd := exec.Command(t.binary.Path, slices.Concat(t.binary.Args, trial.Args)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.binary.PackageDir, output, output
	cmd.Env = slices.Concat(cmd.Environ(), t.env, trial.Env, []string{agent.LedgerVariable + "=" + ledgerPath})
	p, start := &Process{Ending: Panicked}, time.Now()
	if err := t.await(ctx, cmd, trial, ledger, p); err != nil {
		return nil, err
	}
	p.Output, p.lost, p.Replaced = excerpt(output), ledger.Lost, ledger.Replaced > 0
	if trial.Box != nil {
		p.Output, p.Refusals = trial.Box.Restate(p.Output), trial.Box.Refusals()
	}
	p.Code, _ = child.ExitCode(cmd.ProcessState)
	if p.Code != 0 && !p.Starved {
		err := file.CheckRoom()
		if err == nil && trial.Box != nil {
			err = trial.Box.CheckRoom()
		}
		if err != nil {
			return nil, err
		}
	}
	if ledger.Culprit == agent.Deadlock {
		p.Ending = Hung
	} else if ledger.Exited != 0 && p.Ending != Hung {
		p.Ending = Exited
	}
	if ledger.Program == 0 {
		return nil, fmt.Errorf("the tests of %s did not start (exit code %d)%s", t.binary.ImportPath, p.Code, Quoted(p.Output))
	}
	tests, outside := t.layout.read(ledger, trial.Skipped, time.Since(start))
	p.Suspects, p.Outside = suspects(ledger, tests, p.Ending == Hung), outside
	p.Tests = slices.DeleteFunc(tests, func(t *Test) bool { return t == nil })
	return p, nil
}

// await runs a command, and kills it at a limit.
func (t *Tester) await(ctx context.Context, cmd *exec.Cmd, trial Trial, ledger *agent.Ledger, p *Process) error {
	kill := child.Group(cmd)
	start := (*exec.Cmd).Start
	if trial.Box != nil {
		start = trial.Box.Start
	}
	if err := start(cmd); err != nil {
		return err
	}
	defer kill()
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // its state says how
		close(ended)
	}()
	var changes, begun uint64
	watcher := watchdog{limit: trial.Timeout}
	for latest, tick, running := time.Now(), time.Tick(pollPeriod), true; running; {
		select {
		case <-ended:
			running = false
		case <-tick:
		}
		if now := atomic.LoadUint64(&ledger.Changes); now != changes {
			changes, latest = now, time.Now()
		}
		if now := atomic.LoadUint64(&ledger.LastTest); now > begun && trial.Progress != nil {
			trial.Progress(t.binary.ImportPath, int(now-begun))
			begun = now
		}
		if !running {
			break
		}
		var written int64
		if info, err := cmd.Stdout.(*os.File).Stat(); err == nil {
			written = info.Size()
		}
		if trial.Memory > 0 {
			p.Peak = max(p.Peak, child.Resident(cmd.Process)+uint64(written))
			p.Starved = p.Peak > trial.Memory
		}
		switch {
		case trial.Timeout == 0 || p.Stalled:
		case !trial.Patient:
			p.Stalled = time.Since(latest) > trial.Timeout
		case time.Since(watcher.last.at) >= samplePeriod:
			now := readActivity(ledger)
			now.cpu, now.output = child.CPUTime(cmd.Process), written
			p.Stalled = watcher.hangs(now)
		}
		if p.Stalled {
			p.Ending = Hung
		}
		if p.Ending == Hung || p.Starved || ctx.Err() != nil {
			child.KillFamily(cmd.Process)
			kill()
		}
	}
	return context.Cause(ctx)
}

// UsageError returns an error if a process has rejected its flags.
func (t *Tester) UsageError(p *Process) error {
	if problem, _, ok := strings.Cut(p.Output, "\nUsage of "); ok && len(p.Tests) == 0 {
		return fmt.Errorf("the tests of %s refuse their arguments: %s; the flags of go test start with -test. here, as in -test.short", t.binary.ImportPath, problem)
	}
	return nil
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

// Quoted returns the end of a message that shows a program's output.
func Quoted(output string) string {
	if output == "" {
		return ""
	}
	return ":\n\t" + strings.ReplaceAll(output, "\n", "\n\t")
}
