package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A program runs the user's probed binary on inputs, in a sandbox. Its method run, in refusals.go, is safe for
// concurrent use.
type program struct {
	config  *Config
	binary  *instrument.Binary
	boxes   *sandbox.Sandbox
	crashes *crash.Reader

	idleSlots chan *runSlot // the run slots that no run is using
	cleanups  []func()      // release what the run slots hold; close calls them in reverse order

	// These two sets have strings as keys. See refusals.go.
	genuineCrashes   sync.Map // the crashes that are known to happen even if the refused writes seem to succeed
	harmlessRefusals sync.Map // the flags of the refused connections and signals that a run has survived
}

// openProgram prepares config.Parallel run slots for runs of a binary. The caller must close the program.
func openProgram(config *Config, binary *instrument.Binary, boxes *sandbox.Sandbox) (*program, error) {
	if err := sandbox.CheckHooks(binary); err != nil {
		return nil, err
	}
	crashes, err := crash.NewReader(binary)
	if err != nil {
		return nil, err
	}
	p := &program{
		config:    config,
		binary:    binary,
		boxes:     boxes,
		crashes:   crashes,
		idleSlots: make(chan *runSlot, config.Parallel),
	}
	for range config.Parallel {
		slot, err := p.openSlot()
		if err != nil {
			p.close()
			return nil, fmt.Errorf("cannot make room for the runs: %w", err)
		}
		p.idleSlots <- slot
	}
	return p, nil
}

// close releases the run slots. No run may be under way.
func (p *program) close() {
	for _, cleanup := range slices.Backward(p.cleanups) {
		cleanup()
	}
}

// dir returns the user's folder in whose copy the program runs. As under "go test", a test runs in the folder
// of its package.
func (p *program) dir() string {
	if p.config.Options.Test {
		return p.binary.PackageDir
	}
	return p.config.Options.Dir
}

// A runRequest says how to run the program once.
type runRequest struct {
	input   string
	timeout time.Duration // a run that takes longer counts as a hang
	// maxEvaluations, if not 0, makes a run count as a hang once it has evaluated more branches than this.
	maxEvaluations uint64
	// detailed asks for what is too slow to collect in every run: the operands of the branches, the output
	// however the run ends, and the place of a hang.
	detailed bool
	// pretendWrites makes the writes that the sandbox refuses seem to succeed.
	pretendWrites bool
}

// A runResult says what has happened in one run.
type runResult struct {
	// ending describes how the process has ended, and is nil for the exit code 0.
	// It need not be the failure that is being explained.
	ending *Failure
	// matches has the sites at which the text of [Config.Match] has appeared, in the order first seen.
	// The ID of each is the id of its site.
	matches     []*Failure
	coverage    coverage
	evaluations uint64 // how often branches were evaluated, all together
	duration    time.Duration
	output      string // the end of stdout and stderr; read only in a detailed run, or after an exit code other than 0
	refusals    []permit.Refusal
}

// maxOutputSize is how many bytes are read from the end of a run's output.
const maxOutputSize = 1 << 20

// runProcess starts one process in an idle run slot, and waits for its end.
func (p *program) runProcess(ctx context.Context, request runRequest) (_ *runResult, err error) {
	slot := <-p.idleSlots
	defer func() { p.idleSlots <- slot }()
	// On a full disk, touching a mapped file faults. The guards turn such a fault into an error.
	defer slot.branchFile.Guard(&err)()
	if slot.matches != nil {
		defer slot.matches.file.Guard(&err)()
	}
	if err := slot.reset(); err != nil {
		return nil, err
	}
	if request.pretendWrites {
		slot.box.PretendWrites()
	}
	args, inputFile, err := p.config.Input.deliver(request.input, slot.box, p.dir(), p.config.Args)
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{
		Path:   p.binary.Path,
		Args:   append([]string{p.binary.Path}, args...),
		Env:    slot.env,
		Dir:    p.dir(),
		Stdout: slot.output,
		Stderr: slot.output,
	}
	if p.config.Input.Channel == Stdin {
		stdin, err := os.Open(inputFile)
		if err != nil {
			return nil, err
		}
		defer stdin.Close()
		cmd.Stdin = stdin
	}
	start := time.Now()
	end, err := p.supervise(ctx, cmd, slot, request)
	if err != nil {
		return nil, err
	}
	return p.readResult(slot, request, end, time.Since(start))
}

// readResult collects what a process that has ended has left in its run slot.
func (p *program) readResult(
	slot *runSlot, request runRequest, end processEnd, duration time.Duration,
) (*runResult, error) {
	result := &runResult{
		duration:    duration,
		evaluations: countEvaluations(slot.branchFile.Contents),
		coverage:    readCoverage(slot.branchFile.Contents, p.binary.Table, request.detailed),
		matches:     slot.matches.take(),
	}
	failedByItself := end.Code != 0 && end.limit == nil
	if failedByItself {
		// A failure that a full disk has caused says nothing about the input.
		if err := cmp.Or(slot.branchFile.CheckDiskSpace(), slot.box.CopyError()); err != nil {
			return nil, err
		}
	}
	if failedByItself || request.detailed {
		result.output = slot.box.RestorePaths(child.Tail(slot.output, maxOutputSize))
	}
	result.refusals = slot.box.Refusals()
	result.ending = p.classifyEnding(request, end, result.output)
	return result, nil
}

// A processEnd says how the process of a run has ended.
type processEnd struct {
	child.Exit
	limit error // [child.ErrDeadline] or [child.ErrMemory] if the process was ended at a limit
}

const (
	pollPeriod        = 25 * time.Millisecond // how often a run's memory is measured, and new programs are admitted
	evaluationsPeriod = time.Millisecond      // how often a run's evaluations of branches are counted, if they have a limit
	quitGrace         = time.Second           // how long a program that hangs has to print its stacks
)

// supervise starts a command in the sandbox, and waits until the command ends or has to be ended at a limit.
func (p *program) supervise(ctx context.Context, cmd *exec.Cmd, slot *runSlot, request runRequest) (processEnd, error) {
	process, err := child.Start(cmd, child.Options{Start: slot.box.Start})
	if err != nil {
		return processEnd{}, err
	}
	defer process.Close()
	limits := child.Limits{
		Deadline:     slot.box.NewDeadline(request.timeout),
		Memory:       p.config.Memory,
		MemoryPeriod: pollPeriod,
		CheckPeriod:  pollPeriod,
	}
	if request.maxEvaluations > 0 {
		limits.CheckPeriod = evaluationsPeriod
	}
	limits.Check = func() error {
		slot.matches.admitPrograms()
		if request.maxEvaluations > 0 && countEvaluations(slot.branchFile.Contents) > request.maxEvaluations {
			return child.ErrDeadline
		}
		return nil
	}
	limit := process.Watch(ctx, limits)
	if limit == nil {
		return processEnd{Exit: process.Wait()}, nil
	}
	if errors.Is(limit, child.ErrDeadline) && request.detailed {
		process.Interrupt(syscall.SIGQUIT, quitGrace) // the stacks show where the program hangs
	} else {
		process.Kill()
	}
	exit := process.Wait()
	return processEnd{Exit: exit, limit: limit}, context.Cause(ctx)
}
