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
	output  *os.File // not a pipe, which the processes that a run leaves behind would keep open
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
	if s.output, err = os.OpenFile(filepath.Join(box.SharedDir(), "output"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return nil, err
	}
	p.closers = append(p.closers, func() { _ = s.output.Close() })
	if s.logbook, err = mapped.Create[agent.Logbook](); err != nil {
		return nil, err
	}
	p.closers = append(p.closers, s.logbook.Close)
	defer s.logbook.Guard(&err)()
	copy(s.logbook.Contents.Magic[:], agent.LogbookMagic)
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
	if _, err := box.Path(p.folder()); err != nil { // so that the copying is not timed with the first run
		return nil, err
	}
	if e := p.Input.entry; e != nil { // a test reads its whole corpus, even to run one entry
		if corpus := filepath.Dir(e.path(p.binary.PackageDir)); isFolder(corpus) {
			return s, box.Omit(corpus)
		}
	}
	return s, nil
}

// share lets the program write to a file, which an environment variable names.
func (s *station) share(variable, path string) error {
	shared, err := s.box.Share(path)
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
		s.box.Pretend()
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
	limit, err := p.await(ctx, cmd, s, t)
	if err != nil {
		return nil, err
	}
	r := &run{took: time.Since(start), steps: evaluations(logbook), path: readPath(logbook, p.binary.Table, t.detailed), matches: s.lookout.take()}
	code, signaled := child.ExitCode(cmd.ProcessState)
	if code != 0 && limit == "" {
		if err := cmp.Or(s.logbook.CheckRoom(), s.box.CheckRoom()); err != nil {
			return nil, err
		}
	}
	if code != 0 && limit == "" || t.detailed {
		r.output = s.box.Restate(child.Tail(s.output, 1<<20))
	}
	r.refusals = s.box.Refusals()
	r.ending = p.ending(t, limit, code, signaled, r.output)
	return r, nil
}

// folder returns the one that the program runs in, as under find.
func (p *program) folder() string {
	if p.Options.Test {
		return p.binary.PackageDir
	}
	return p.Options.Dir
}

// await runs a command, and returns the kind of failure if it has met a limit.
func (p *program) await(ctx context.Context, cmd *exec.Cmd, s *station, t trial) (limit string, _ error) {
	kill := child.Group(cmd)
	if err := s.box.Start(cmd); err != nil {
		return "", err
	}
	defer kill()
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // its state says how
		close(ended)
	}()
	timeout, tick := s.box.NewTimer(t.timeout), time.Tick(pollPeriod)
	var count <-chan time.Time
	if t.steps > 0 {
		count = time.Tick(time.Millisecond)
	}
	for limit == "" && ctx.Err() == nil {
		select {
		case <-ended:
			return "", nil
		case <-ctx.Done():
		case <-timeout.C:
			if timeout.Expired() {
				limit = crash.Hang
			}
		case <-count:
			if evaluations(s.logbook.Contents) > t.steps {
				limit = crash.Hang
			}
		case <-tick:
			s.lookout.admit()
			if info, err := s.output.Stat(); err == nil && child.Resident(cmd.Process)+uint64(info.Size()) > p.Memory {
				limit = starved
			}
		}
	}
	if limit == crash.Hang && t.detailed && cmd.Process.Signal(syscall.SIGQUIT) == nil {
		select {
		case <-ended:
		case <-time.After(time.Second):
		}
	}
	child.KillFamily(cmd.Process)
	kill()
	<-ended
	return limit, context.Cause(ctx)
}

const pollPeriod = 25 * time.Millisecond
