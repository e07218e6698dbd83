package monkey

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// This file finds out which servers an instance has, and when it has started all of them.

// recordListener records that a listener has asked for a port, such as ":8080", and that a hook has moved it
// to the given address. The recorded port is "" if it would not name the same listener in another instance.
func (in *instance) recordListener(port, address string) {
	// A program may find a free port by listening on port 0, and then listen on the port that it got.
	for earlier := range in.requestedPorts {
		if strings.HasSuffix(earlier, port) {
			port = ":0"
		}
	}
	in.requestedPorts[address] = strings.TrimSuffix(port, ":0")
}

// addServer records that the process serves HTTP at an address, and names the server as [Request.Server] says.
func (in *instance) addServer(address string, usesTLS bool) {
	host, _, _ := net.SplitHostPort(address)
	if ip := net.ParseIP(host); ip == nil || !ip.IsLoopback() {
		return // the listener is a Unix socket, or was inherited and so has not been moved
	}
	name := in.requestedPorts[address]
	for n := 1; name == "" || in.serverURLs[name] != ""; n++ {
		name = fmt.Sprint("#", n)
	}
	scheme := "http"
	if usesTLS {
		scheme = "https"
	}
	in.serverURLs[name] = scheme + "://" + address
}

// serverNames returns the sorted names of the instance's servers.
func (in *instance) serverNames() []string { return slices.Sorted(maps.Keys(in.serverURLs)) }

// awaitServers waits until the process has at least one server, and all the wanted servers.
// If only some servers have come when the time for start-up is over, it makes do with those.
func (in *instance) awaitServers(ctx context.Context, wanted []string) error {
	limit := in.campaign.config.Startup
	isMissing := func(name string) bool { return in.serverURLs[name] == "" }
	err := in.await(ctx, limit, func() bool { return len(in.serverURLs) > 0 && !slices.ContainsFunc(wanted, isMissing) })
	switch {
	case in.dead && !in.underDebugger():
		code := in.process.Wait().Code
		return fmt.Errorf("the program has ended with exit code %d before it served HTTP%s", code, in.startupClues())
	case errors.Is(err, errTimeout) && len(in.serverURLs) > 0:
		in.campaign.findings.keepOnlyServers(in.serverURLs)
		return nil
	case errors.Is(err, errTimeout):
		return fmt.Errorf("the program has not served HTTP on a TCP port, with net/http, within %v; "+
			"--startup gives it longer, and --test takes a program that is no web service%s", limit, in.startupClues())
	}
	return err
}

// startupClues returns the end of a message about a failed start-up: the refusals and the program's last output.
func (in *instance) startupClues() string {
	return in.refusalHint() + child.QuoteOutput(strings.TrimSpace(in.outputTail(4<<10)))
}

// awaitStartup waits until the program has started all its servers. The first server is not enough, because it
// may only serve metrics. So awaitStartup also waits until the program is idle, and has the servers that
// earlier instances had.
func (s *session) awaitStartup(ctx context.Context) error {
	in := s.instance
	f := s.campaign.findings
	start := time.Now()
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		if err := in.awaitServers(ctx, nil); err != nil {
			return err
		}
		if in.underDebugger() || f.neverIdle.Load() {
			break
		}
		traceback, err := s.dumpGoroutines(ctx, slices.Min(in.serverNames()))
		if err != nil {
			return err
		}
		if s.campaign.isIdle(s.campaign.crashReader.ParseTraceback(traceback)) {
			break
		}
		if time.Since(start) > s.campaign.config.Startup/3 {
			f.neverIdle.Store(true)
		}
		if err := in.awaitAtMost(ctx, pause, untilExit); err != nil {
			return err
		}
	}
	return in.awaitServers(ctx, f.serverNames())
}

// isIdle reports whether the main goroutine has finished starting the program,
// and no other goroutine with a frame in scope is running or ready to run.
func (c *campaign) isIdle(goroutines []crash.Goroutine) bool {
	idle := false
	for _, g := range goroutines {
		switch {
		case g.ID == "1":
			idle = isMainIdle(g)
		case strings.HasPrefix(g.State, "runn") && slices.ContainsFunc(g.Frames, c.inScope): // running or runnable
			return false
		}
	}
	return idle
}

// waitingState matches the states of a goroutine that waits for other goroutines, or for a signal.
var waitingState = lazy.Regexp(`^(chan |select|sync\.WaitGroup)`)

// isMainIdle reports whether the main goroutine is serving, or is waiting for the program to end.
// A wait inside database/sql does not count, since it is likely to be part of a migration.
func isMainIdle(main crash.Goroutine) bool {
	isServe := func(f match.Frame) bool { return f.Function == "net/http.(*Server).Serve" }
	isSQL := func(f match.Frame) bool { return strings.HasPrefix(f.Function, "database/sql.") }
	if slices.ContainsFunc(main.Frames, isServe) {
		return true
	}
	return waitingState().MatchString(main.State) && !slices.ContainsFunc(main.Frames, isSQL)
}
