package explain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/diagnose/internal/mapped"
	"github.com/rtsearch/rtsearch/instrument"
)

// A program runs on inputs, several at once.
type program struct {
	*Config
	binary   *instrument.Binary
	crashes  *crash.Reader
	stations chan *station // those that are free
	closers  []func()
}

// A station has what one run at a time needs.
type station struct {
	dir, temporary string
	env            []string
	output         *os.File // not a pipe, which the processes that a run leaves behind would keep open
	logbook        *mapped.File[agent.Logbook]
	lookout        *lookout // nil unless the failure is a match
}

func openProgram(config *Config, binary *instrument.Binary) (_ *program, err error) {
	p := &program{Config: config, binary: binary, stations: make(chan *station, config.Parallel)}
	if p.crashes, err = crash.NewReader(binary); err != nil {
		return nil, err
	}
	for range p.Parallel {
		s, err := p.openStation()
		if err != nil {
			p.close()
			return nil, fmt.Errorf("cannot make room for the runs: %w", err)
		}
		p.stations <- s
	}
	return p, nil
}

func (p *program) openStation() (_ *station, err error) {
	scratch, err := os.MkdirTemp("", "rtsearch-explain-")
	if err != nil {
		return nil, err
	}
	p.closers = append(p.closers, func() { _ = os.RemoveAll(scratch) })
	if scratch, err = filepath.Abs(scratch); err != nil {
		return nil, err
	}
	s := &station{dir: filepath.Join(scratch, "input"), temporary: filepath.Join(scratch, "tmp")}
	if err := errors.Join(os.Mkdir(s.dir, 0o700), os.Mkdir(s.temporary, 0o700)); err != nil {
		return nil, err
	}
	if s.output, err = os.OpenFile(filepath.Join(scratch, "output"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return nil, err
	}
	p.closers = append(p.closers, func() { _ = s.output.Close() })
	if s.logbook, err = mapped.Create[agent.Logbook](); err != nil {
		return nil, err
	}
	p.closers = append(p.closers, s.logbook.Close)
	defer s.logbook.Guard(&err)()
	copy(s.logbook.Contents.Magic[:], agent.LogbookMagic)
	// A crash leaves its temporary files behind, and with another GOTRACEBACK it could not be read.
	s.env = append(os.Environ(), agent.LogbookVariable+"="+s.logbook.Path, "TMPDIR="+s.temporary, "GOTRACEBACK=single")
	if p.Match != nil {
		if s.lookout, err = newLookout(p.Match, p.binary); err != nil {
			return nil, err
		}
		s.env, p.closers = append(s.env, agent.TraceVariable+"="+s.lookout.file.Path), append(p.closers, s.lookout.file.Close)
	}
	if e := p.Input.entry; e != nil {
		return s, e.mirror(p.binary.PackageDir, s.dir)
	}
	return s, nil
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
	ending  *Failure   // nil if that was with the exit code 0
	matches []*Failure // in the order first seen, each with its site for an id
	path    path
	took    time.Duration
	steps   uint64
	output  string
}

func (p *program) run(ctx context.Context, t trial) (_ *run, err error) {
	s := <-p.stations
	defer func() { p.stations <- s }()
	defer s.logbook.Guard(&err)()
	if s.lookout != nil {
		defer s.lookout.file.Guard(&err)()
	}
	args, file, err := p.Input.deliver(t.input, s.dir, p.Args)
	if err := errors.Join(err, s.output.Truncate(0), empty(s.temporary)); err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: p.binary.Path, Args: append([]string{p.binary.Path}, args...), Env: s.env, Dir: p.folder(), Stdout: s.output, Stderr: s.output}
	if p.Input.entry != nil {
		cmd.Dir = s.dir
	} else if p.Input.Channel == Stdin {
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
		if err := s.logbook.CheckRoom(); err != nil {
			return nil, err
		}
	}
	if code != 0 && limit == "" || t.detailed {
		r.output = child.Tail(s.output, 1<<20)
	}
	r.ending = p.ending(t, limit, code, signaled, r.output)
	return r, nil
}

// empty keeps a run from finding what an earlier one has left in a folder.
func empty(dir string) error {
	if left, err := os.ReadDir(dir); err == nil && len(left) == 0 {
		return nil
	}
	return errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700))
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
	if err := cmd.Start(); err != nil {
		return "", err
	}
	defer kill()
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // its state says how
		close(ended)
	}()
	timeout, tick := time.After(t.timeout), time.Tick(pollPeriod)
	var count <-chan time.Time
	if t.steps > 0 {
		count = time.Tick(time.Millisecond)
	}
	for limit == "" && ctx.Err() == nil {
		select {
		case <-ended:
			return "", nil
		case <-ctx.Done():
		case <-timeout:
			limit = crash.Hang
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
