package monkey

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	agentfault "github.com/rtsearch/rtsearch/agent/fault"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// An instance is one process of the program in a box of the sandbox, with what its events have told so far.
//
// One goroutine uses an instance. Events are handled only while that goroutine is in await or close,
// so the fields need no lock.
type instance struct {
	campaign *campaign
	box      *sandbox.Box
	dir      string      // holds the pipe and the output file
	pipe     *child.Pipe // the pipe to which the hooks write events
	events   chan event  // the events that have been read from the pipe

	// These are nil before launch, and stay nil if a debugger starts the process.
	process *child.Process
	output  *os.File // the process's standard output and standard error

	started  bool   // start-up is over
	dead     bool   // the process has ended, and await has handled all its events
	closed   bool   // close has been called
	lastExit *Crash // the latest call of os.Exit

	requestedPorts map[string]string       // by a listener's real address; see recordListener
	serverURLs     map[string]string       // by [Request.Server]
	routers        map[string]*router      // by their address in the process's memory
	transactions   map[uint32]*transaction // the requests in progress, by their number

	refusalsSeen     int              // the box's RefusalCount when the last request ended
	refusedAtStartup []permit.Refusal // until the program served and the monkey had logged in
	refusedEarlier   []permit.Refusal // in the requests that have ended since then, one for each flag
}

// newInstance prepares a box and a pipe for a process, but starts no process. The caller must close the instance.
func (c *campaign) newInstance() (*instance, error) {
	box, err := c.sandbox.Acquire()
	if err != nil {
		return nil, err
	}
	if c.pretendWrites {
		box.PretendWrites()
	}
	dir, err := os.MkdirTemp(box.SharedDir(), "")
	if err != nil {
		box.Release()
		return nil, err
	}
	pipe, err := child.NewPipe(dir)
	if err != nil {
		box.Release()
		return nil, fmt.Errorf("cannot make a pipe for events: %w", err)
	}
	in := &instance{
		campaign:       c,
		box:            box,
		dir:            dir,
		pipe:           pipe,
		events:         make(chan event, 1024),
		requestedPorts: make(map[string]string),
		serverURLs:     make(map[string]string),
		routers:        make(map[string]*router),
		transactions:   make(map[uint32]*transaction),
	}
	go in.readEvents()
	return in, nil
}

// environ returns the environment variables that the process needs besides the user's.
func (in *instance) environ() []string {
	return []string{
		agentfault.EventsVariable + "=" + in.pipe.Name,
		agentfault.RequestVariable + "=",                // the process must not inherit a fault
		"GOTRACEBACK=single",                            // a crash prints only the goroutine that has crashed
		"GORACE=halt_on_error=1 " + os.Getenv("GORACE"), // a data race ends the process
	}
}

// launch starts cmd in the instance's box. The variables in extraEnv override all others.
func (in *instance) launch(cmd *exec.Cmd, extraEnv ...string) error {
	output, err := child.CreateOutput(filepath.Join(in.dir, "output"))
	if err != nil {
		return err
	}
	in.output = output
	cmd.Stdout = output
	cmd.Stderr = output
	cmd.Env = slices.Concat(cmd.Environ(), in.environ(), extraEnv)
	process, err := child.Start(cmd, child.Options{Start: in.box.Start})
	if err != nil {
		return err
	}
	in.process = process
	go func() {
		process.Wait()
		in.writeEvent(processEnded, 0)
	}()
	return nil
}

// underDebugger reports whether a debugger runs the process. The process may then be paused for any length of
// time, and its output and exit status are not available. The result has no meaning before launch.
func (in *instance) underDebugger() bool { return in.process == nil }

// succeeded reports whether the process has ended with exit code 0, and all its events have been handled.
func (in *instance) succeeded() bool { return in.dead && in.process.Wait().Code == 0 }

// close kills any process that launch has started, handles the remaining events, and releases the box.
// A second call does nothing.
func (in *instance) close() {
	if in.closed {
		return
	}
	in.closed = true
	if in.process == nil {
		go in.writeEvent(processEnded, 0)
	} else {
		in.process.Close()
	}
	for e := range in.events {
		in.handleEvent(e)
	}
	in.pipe.Close()
	// These errors do not matter, since closing the sandbox removes whatever is left.
	_ = in.output.Close()
	_ = os.RemoveAll(in.dir)
	in.box.Release()
}

// maxMemory is how many bytes the process may use before it counts as hanging.
const maxMemory = 4 << 30

var (
	errTimeout     = errors.New("the program has not responded in time")
	errMemoryLimit = fmt.Errorf("it takes more than %d GB", maxMemory>>30)
)

// await handles events until done reports true or the process has ended, and then returns nil.
// It gives up with errTimeout after limit, with errMemoryLimit, or with the cause of ctx.
func (in *instance) await(ctx context.Context, limit time.Duration, done func() bool) error {
	deadline := in.box.NewDeadline(limit)
	memoryCheck := time.Tick(100 * time.Millisecond)
	for !in.dead && !done() {
		select {
		case e, ok := <-in.events:
			if ok {
				in.handleEvent(e)
			} else {
				in.dead = true
			}
		case <-memoryCheck:
			if in.process != nil && in.process.Memory() > maxMemory {
				return errMemoryLimit
			}
		case <-deadline.C:
			if deadline.Expired() {
				return errTimeout
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// awaitAtMost is like await, for a caller that carries on if the process exceeds its time or memory.
// It returns an error only if ctx has ended.
func (in *instance) awaitAtMost(ctx context.Context, limit time.Duration, done func() bool) error {
	err := in.await(ctx, limit, done)
	if ctx.Err() == nil {
		return nil
	}
	return err
}

// untilExit is the argument of await that makes it wait for the process to end.
func untilExit() bool { return false }

// outputTail returns about the last size bytes of the process's output.
// Paths in the box's copy of the module are replaced with the user's own paths.
func (in *instance) outputTail(size int64) string {
	if in.output == nil {
		return ""
	}
	return in.box.RestorePaths(child.Tail(in.output, size))
}

// refusalHint returns a clause for the end of a message about a failure, which says what the sandbox has
// refused the process. It returns "" if the sandbox has refused nothing.
func (in *instance) refusalHint() string {
	if refusals := in.box.Refusals(); len(refusals) > 0 {
		return "; " + permit.Describe(refusals)
	}
	return ""
}
