package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/diagnose/internal/mapped"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A program runs on inputs, several at once.
type program struct {
	*Config
	binary   *instrument.Binary
	crashes  *crash.Reader
	stations chan *station // those that are free
	closers  []func()

	ownCrashes sync.Map // has the crashes that are known not to come from the refusals before them
	harmless   sync.Map // has the flags of the connections and signals that a passing run has been refused
}

// A station has what one run at a time needs.
type station struct {
	box     *sandbox.Box
	env     []string
	output  *os.File
	logbook *mapped.File[agent.Logbook]
	lookout *lookout // nil unless the failure is a match
}

func openProgram(config *Config, binary *instrument.Binary, boxes *sandbox.Sandbox) (_ *program, err error) {
	p := &program{Config: config, binary: binary, stations: make(chan *station, config.Parallel)}
	if p.crashes, err = crash.NewReader(binary); err != nil {
		return nil, err
	}
	for range p.Parallel {
		s, err := p.openStation(boxes)
		if err != nil {
			p.close()
			return nil, fmt.Errorf("cannot make room for the runs: %w", err)
		}
		p.stations <- s
	}
	return p, nil
}

func (p *program) openStation(boxes *sandbox.Sandbox) (_ *station, err error) {
	box, err := boxes.Acquire()
	if err != nil {
		return nil, err
	}
	p.closers = append(p.closers, box.Release)
	s := &station{box: box}
	if s.output, err = child.CreateOutput(filepath.Join(box.SharedDir(), "output")); err != nil {
		return nil, err
	}
	p.closers = append(p.closers, func() { _ = s.output.Close() })
	s.logbook, err = mapped.Create(func(contents *agent.Logbook) { copy(contents.Magic[:], agent.LogbookMagic) })
	if err != nil {
		return nil, err
	}
	p.closers = append(p.closers, s.logbook.Close)
	// With another GOTRACEBACK, a crash could not be read.
	s.env = append(os.Environ(), "GOTRACEBACK=single")
	if err := s.share(agent.LogbookVariable, s.logbook.Path); err != nil {
		return nil, err
	}
	if p.Match != nil {
		if s.lookout, err = newLookout(p.Match, p.binary); err != nil {
			return nil, err
		}
		p.closers = append(p.closers, s.lookout.file.Close)
		if err := s.share(agent.TraceVariable, s.lookout.file.Path); err != nil {
			return nil, err
		}
	}
	if _, err := box.CopyPath(p.folder()); err != nil { // so that the copying is not timed with the first run
		return nil, err
	}
	if e := p.Input.entry; e != nil { // a test reads its whole corpus, even to run one entry
		if corpus := filepath.Dir(e.path(p.binary.PackageDir)); paths.IsDir(corpus) {
			return s, box.OmitEntries(corpus)
		}
	}
	return s, nil
}

// share lets the program write to a file, which an environment variable names.
func (s *station) share(variable, path string) error {
	shared, err := s.box.ShareFile(path)
	s.env = append(s.env, variable+"="+shared)
	return err
}

func (p *program) close() {
	for _, release := range slices.Backward(p.closers) {
		release()
	}
}

// A trial says how to run the program once.
type trial struct {
	input    string
	timeout  time.Duration
	steps    uint64 // if set, it hangs too once it has evaluated more branches
	detailed bool   // it wants operands, the output, and the place of a hang
}

// A run is one that has ended.
type run struct {
	ending   *Failure   // nil if that was with the exit code 0
	matches  []*Failure // in the order first seen, each with its site for an id
	path     path
	took     time.Duration
	steps    uint64
	output   string
	refusals []permit.Refusal
}

// runOnce starts one process. With pretend, the writes that it is refused seem to succeed.
func (p *program) runOnce(ctx context.Context, t trial, pretend bool) (_ *run, err error) {
	s := <-p.stations
	defer func() { p.stations <- s }()
	defer s.logbook.Guard(&err)()
	if s.lookout != nil {
		defer s.lookout.file.Guard(&err)()
	}
	if err := errors.Join(s.box.Reset(), s.output.Truncate(0)); err != nil {
		return nil, err
	}
	if pretend {
		s.box.PretendWrites()
	}
	args, file, err := p.Input.deliver(t.input, s.box, p.folder(), p.Args)
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: p.binary.Path, Args: append([]string{p.binary.Path}, args...), Env: s.env, Dir: p.folder(), Stdout: s.output, Stderr: s.output}
	if p.Input.Channel == Stdin {
		stdin, err := os.Open(file)
		if err != nil {
			return nil, err
		}
		defer stdin.Close()
		cmd.Stdin = stdin
	}
	logbook := s.logbook.Contents
	logbook.Len, logbook.Latest = 0, 0
	start := time.Now()
	end, err := p.await(ctx, cmd, s, t)
	if err != nil {
		return nil, err
	}
	r := &run{took: time.Since(start), steps: evaluations(logbook), path: readPath(logbook, p.binary.Table, t.detailed), matches: s.lookout.take()}
	failedByItself := end.Code != 0 && end.limit == nil
	if failedByItself {
		if err := cmp.Or(s.logbook.CheckDiskSpace(), s.box.CopyError()); err != nil {
			return nil, err
		}
	}
	if failedByItself || t.detailed {
		r.output = s.box.RestorePaths(child.Tail(s.output, 1<<20))
	}
	r.refusals = s.box.Refusals()
	r.ending = p.ending(t, end, r.output)
	return r, nil
}

// folder returns the one that the program runs in, as under find.
func (p *program) folder() string {
	if p.Options.Test {
		return p.binary.PackageDir
	}
	return p.Options.Dir
}

// A processEnd says how the process of a run has ended.
type processEnd struct {
	child.Exit
	limit error // [child.ErrDeadline] or [child.ErrMemory] if the process was ended at a limit
}

const (
	pollPeriod  = 25 * time.Millisecond // how often a run's memory is measured, and a new program is admitted
	stepsPeriod = time.Millisecond      // how often a run's evaluations of branches are counted, if they have a limit
	quitGrace   = time.Second           // how long a program that hangs has to print its stacks
)

// await runs a command until it ends, or ends it at a limit.
func (p *program) await(ctx context.Context, cmd *exec.Cmd, s *station, t trial) (processEnd, error) {
	process, err := child.Start(cmd, child.Options{Start: s.box.Start})
	if err != nil {
		return processEnd{}, err
	}
	defer process.Close()
	limits := child.Limits{Deadline: s.box.NewDeadline(t.timeout), Memory: p.Memory, MemoryPeriod: pollPeriod, CheckPeriod: pollPeriod}
	if t.steps > 0 {
		limits.CheckPeriod = stepsPeriod
	}
	limits.Check = func() error {
		s.lookout.admit()
		if t.steps > 0 && evaluations(s.logbook.Contents) > t.steps {
			return child.ErrDeadline
		}
		return nil
	}
	limit := process.Watch(ctx, limits)
	if limit == nil {
		return processEnd{Exit: process.Wait()}, nil
	}
	if errors.Is(limit, child.ErrDeadline) && t.detailed {
		process.Interrupt(syscall.SIGQUIT, quitGrace)
	} else {
		process.Kill()
	}
	return processEnd{process.Wait(), limit}, context.Cause(ctx)
}
