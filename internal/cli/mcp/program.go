package mcp

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/netip"
	"os"
	"sync/atomic"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/internal/cli/mcp/host"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
)

// A program is the server's connection to a daemon, with what the agent has been told of it.
type program struct {
	*client.Client
	name     string // unique among the server's programs
	dir      string // the folder that its files are named from
	endpoint api.Endpoint
	host     *host.Host   // nil if the user has started the daemon
	compiled atomic.Int64 // how many packages the latest build has compiled

	started  chan struct{} // closed when the daemon has answered the request to start
	startErr error         // that answer; it may be read once started is closed
	goFlags  string        // the GOFLAGS of the build, until they have been shown; as for startErr
	closed   bool          // the server has stopped or left the program

	// A new run is ready once it seems to wait for input. Until then, a wait for it also ends at that moment.
	ready          bool
	runningSince   time.Time // zero until the run has been seen to run
	listeningSince time.Time // zero until it has been seen to listen

	search    *search     // nil unless the agent's search is on
	exchanges []*exchange // the requests whose responses have yet to be shown, the latest last
	cookies   http.CookieJar

	shownOutput    int64 // the offset up to which the output has been shown
	shownScreen    string
	shownStop      uint64
	shownWarnings  []string
	shownLeftovers bool
}

// connect returns the program of a daemon. Its state stays as it is.
func connect(ctx context.Context, endpoint api.Endpoint, dir string) (_ *program, err error) {
	p := &program{name: endpoint.Name, dir: dir, endpoint: endpoint, started: make(chan struct{})}
	p.Client, err = client.Dialer{Notify: p.notify}.Dial(ctx, endpoint)
	return p, err
}

func (p *program) notify(method string, params json.RawMessage) {
	var progress api.Progress
	if method == api.NotifyProgress && json.Unmarshal(params, &progress) == nil {
		p.compiled.Store(int64(progress.Compiled))
	}
}

// closeTimeout limits the wait for the last answer of a daemon, which may be suspended.
const closeTimeout = 5 * time.Second

// close ends a program that the server has started. The daemon of any other
// program resumes it when the connection ends, if the server was the last to control it.
func (p *program) close() {
	p.closed = true
	p.cancelExchanges()
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	if p.host != nil {
		_, _ = p.Do(ctx, api.MethodStop, nil) // This is only for the last state. The host ends the daemon in any case.
		p.host.Stop()
	} else {
		_ = p.clearSearch(ctx) // At worst, the query stays for the user's next search to replace.
	}
	p.Close()
}

// writeLeftovers writes, once, which probed binaries a command that has ended has left on the disk, and what it has not probed.
func (p *program) writeLeftovers(out *render.Text) {
	if exit := p.State().Exit; exit != nil && p.host != nil && !p.shownLeftovers {
		p.shownLeftovers = true
		(&report.Text{Text: out}).Exit(&api.Exit{Stopped: true, Builds: exit.Builds})
	}
}

// isGone reports whether the daemon has ended.
func (p *program) isGone() bool { return isClosed(p.Done()) }

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// isAlive reports whether the program is being built, is running or is paused.
func (p *program) isAlive() bool {
	status := p.State().Status
	return !p.isGone() && (!isClosed(p.started) || status != api.Ended && status != api.Idle)
}

// beginRun forgets what was known of the run before.
func (p *program) beginRun() {
	p.ready, p.shownLeftovers = false, false
	p.runningSince, p.listeningSince = time.Time{}, time.Time{}
	p.compiled.Store(0)
	p.cancelExchanges()
}

func (p *program) hasTerminal() bool { return p.host != nil && p.host.Spec.Terminal }

// record returns the path of the record of the latest run, or "".
func (p *program) record() string {
	if started := p.State().Program; started != nil {
		return started.Record
	}
	return ""
}

// run returns the latest run. Its path is empty if it has no record.
func (p *program) run() recordstore.Run {
	runs, _ := recordstore.ListTree(p.dir) // A run that cannot be listed counts as one on another machine.
	for _, run := range runs {
		if run.Path == p.record() {
			return run
		}
	}
	return recordstore.Run{Config: recordstore.Config{Name: p.endpoint.Name, Dir: p.dir}, Path: p.record(), Running: p.isAlive()}
}

// listeners returns the addresses on which the program's processes listen.
func (p *program) listeners() []netip.AddrPort {
	daemon := p.endpoint.Daemon
	switch state := p.State(); {
	case p.host != nil:
		return host.Listeners(p.host.PID(), daemon)
	case state.Program != nil && state.Program.Attached && state.Daemon == daemon:
		return host.Listeners(state.Program.PID, daemon)
	}
	return host.Listeners(daemon, daemon)
}

// hasOutput reports whether the server can see the program's output. That of the user's program may go to their terminal.
func (p *program) hasOutput() bool { return p.host != nil || p.State().Log != "" }

// outputSince is like [host.Output.Since], for any program.
func (p *program) outputSince(offset int64) (text string, end int64) {
	if p.host != nil {
		p.host.Output.Flush()
		return p.host.Output.Since(offset)
	}
	log, err := os.Open(p.State().Log)
	if err != nil {
		return "", offset
	}
	defer log.Close()
	end, _ = log.Seek(0, io.SeekEnd)
	start := min(max(offset, end-host.MaxKept), end)
	data, _ := io.ReadAll(io.NewSectionReader(log, start, end-start)) // What could be read is still of use.
	return string(data), end
}

// describeBuild says how far the build has come.
func (p *program) describeBuild() string {
	return p.name + " is being built, with " + render.Count(int(p.compiled.Load()), "package") + " compiled so far"
}

// isBuilding reports whether a build is under way, or is about to be.
func (p *program) isBuilding() bool {
	return !isClosed(p.started) || p.State().Status == api.Building && !p.isGone()
}
