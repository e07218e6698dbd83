package monkey

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// An event is a record of the pipe.
type event struct {
	kind   agent.Event
	order  uint32
	fields []string
}

// This process writes two events itself. When one comes back, all that the program has written before it has been read.
const (
	died     agent.Event = "died"
	answered agent.Event = "answered"
)

// field returns "" for one that a dying program has not finished.
func (e event) field(i int) string {
	if i < len(e.fields) {
		return e.fields[i]
	}
	return ""
}

func (e event) number(i int) int {
	n, _ := strconv.Atoi(e.field(i))
	return n
}

// An instance is one process of the program, and what that has told. One goroutine uses it.
type instance struct {
	*campaign
	box    *sandbox.Box
	folder string // for its pipe and its output
	pipe   *os.File
	events chan event

	// These are nil if another starts the process.
	process *child.Process
	output  *os.File

	up, dead, closed bool
	exit             *Crash            // the last call of os.Exit
	asked            map[string]string // the port of each listener, by the address that it has instead
	servers          map[string]string // URLs, by [Request.Server]
	routers          map[string]*router
	orders           uint32
	open             map[uint32]*transaction

	refusalCount                     int // of the box, when the last request ended
	refusedAtStartup, refusedEarlier []permit.Refusal
}

func (c *campaign) newInstance() (_ *instance, err error) {
	in := &instance{campaign: c, events: make(chan event, 1024), asked: make(map[string]string), servers: make(map[string]string), routers: make(map[string]*router), open: make(map[uint32]*transaction)}
	if in.box, err = c.sandbox.Acquire(); err != nil {
		return nil, err
	}
	if c.pretend {
		in.box.PretendWrites()
	}
	if in.folder, err = os.MkdirTemp(in.box.SharedDir(), ""); err != nil {
		in.box.Release()
		return nil, err
	}
	if in.pipe, err = child.CreateNamedPipe(filepath.Join(in.folder, "events")); err != nil {
		in.box.Release()
		return nil, fmt.Errorf("cannot make a named pipe: %w", err)
	}
	go in.read()
	return in, nil
}

// read ends after the event died.
func (in *instance) read() {
	defer close(in.events)
	for records := bufio.NewReaderSize(in.pipe, 64<<10); ; {
		record, err := records.ReadString(agent.Separator)
		if err != nil {
			return
		}
		if fields := strings.Split(record[:len(record)-1], string(agent.FieldSeparator)); len(fields) >= 2 {
			order, _ := strconv.ParseUint(fields[1], 10, 32)
			if fields[0] == string(died) {
				return
			}
			in.events <- event{agent.Event(fields[0]), uint32(order), fields[2:]}
		}
	}
}

// tell waits while the pipe is full, so the goroutine that takes events must not call it.
func (in *instance) tell(kind agent.Event, order uint32) {
	_, _ = fmt.Fprintf(in.pipe, "%c%s%c%d%[1]c", agent.Separator, kind, agent.FieldSeparator, order) // it fails once it is closed
}

// environ returns the variables for the process.
func (in *instance) environ() []string {
	return []string{agent.EventsVariable + "=" + in.pipe.Name(), agent.OrderVariable + "=", "GOTRACEBACK=single", "GORACE=halt_on_error=1 " + os.Getenv("GORACE")}
}

// launch starts the process in its box.
func (in *instance) launch(cmd *exec.Cmd, env ...string) (err error) {
	if in.output, err = child.CreateOutput(filepath.Join(in.folder, "output")); err != nil {
		return err
	}
	cmd.Stdout, cmd.Stderr, cmd.Env = in.output, in.output, slices.Concat(cmd.Environ(), in.environ(), env)
	if in.process, err = child.Start(cmd, child.Options{Start: in.box.Start}); err != nil {
		return err
	}
	go func() {
		in.process.Wait()
		in.tell(died, 0)
	}()
	return nil
}

// succeeded reports whether the process has ended with exit code 0, and all of its events have been taken.
func (in *instance) succeeded() bool { return in.dead && in.process.Wait().Code == 0 }

func (in *instance) close() {
	if in.closed {
		return
	}
	in.closed = true
	if in.process == nil {
		go in.tell(died, 0)
	} else {
		in.process.Close()
	}
	for e := range in.events {
		in.take(e)
	}
	_, _, _ = in.pipe.Close(), in.output.Close(), os.RemoveAll(in.folder) // what is left is only litter
	in.box.Release()
}

var errLate = errors.New("it is late")

// await takes events until done says so, or the process has ended. After a limit, it returns errLate.
func (in *instance) await(ctx context.Context, limit time.Duration, done func() bool) error {
	late := in.box.NewDeadline(limit)
	for watch := time.Tick(100 * time.Millisecond); !in.dead && !done(); {
		select {
		case e, ok := <-in.events:
			if in.dead = !ok; ok {
				in.take(e)
			}
		case <-watch:
			if in.process != nil && in.process.Memory() > maxMemory {
				return errGreedy
			}
		case <-late.C:
			if late.Expired() {
				return errLate
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

const maxMemory = 4 << 30

var errGreedy = fmt.Errorf("it takes more than %d GB", maxMemory>>30)

func (in *instance) take(e event) {
	switch e.kind {
	case agent.Moved:
		in.move(e.field(0), e.field(1))
	case agent.Serving:
		if e.order == 0 { // or the next instance would lack it
			in.addServer(e.field(0), e.field(1) == "*tls.listener")
		}
	case agent.Closed:
		if !in.up { // later, it is on its way out
			maps.DeleteFunc(in.servers, func(_, url string) bool { return strings.HasSuffix(url, "/"+e.field(0)) })
		}
	case agent.Registered:
		in.register(e)
	case agent.Exited:
		in.exit = in.crash(Exit, "exit code "+e.field(0), in.reader.ParseFrames(e.fields[min(1, len(e.fields)):]))
	default:
		if t := in.open[e.order]; t != nil {
			t.take(in, e)
		}
	}
}

// tail returns the end of the output.
func (in *instance) tail(size int64) string {
	if in.output == nil {
		return ""
	}
	return in.box.RestorePaths(child.Tail(in.output, size))
}
