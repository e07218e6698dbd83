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

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// move notes the port that a listener has asked for, unless that is any, or one that the program has found to be free.
func (in *instance) move(port, address string) {
	for earlier := range in.asked {
		if strings.HasSuffix(earlier, port) {
			port = ":0"
		}
	}
	in.asked[address] = strings.TrimSuffix(port, ":0")
}

func (in *instance) addServer(address string, secure bool) {
	host, _, _ := net.SplitHostPort(address)
	if ip := net.ParseIP(host); ip == nil || !ip.IsLoopback() { // a Unix socket, or one that it has inherited
		return
	}
	name := in.asked[address]
	for n := 1; name == "" || in.servers[name] != ""; n++ {
		name = fmt.Sprint("#", n)
	}
	in.servers[name] = "http://" + address
	if secure {
		in.servers[name] = "https://" + address
	}
}

// awaitServers returns once it serves on all ports that other instances have, and on one at least.
func (in *instance) awaitServers(ctx context.Context, wanted []string) error {
	err := in.await(ctx, in.Startup, func() bool {
		return len(in.servers) > 0 && !slices.ContainsFunc(wanted, func(name string) bool { return in.servers[name] == "" })
	})
	switch {
	case in.dead && in.process != nil:
		code := in.process.Wait().Code
		return fmt.Errorf("the program has ended with exit code %d before it served HTTP%s%s", code, in.hint(), in.excerpt())
	case errors.Is(err, errLate) && len(in.servers) > 0:
		in.forgetServers(in.servers)
		return nil
	case errors.Is(err, errLate):
		return fmt.Errorf("the program has not served HTTP on a TCP port, with net/http, within %v; --startup gives it longer, and --test takes a program that is no web service%s%s", in.Startup, in.hint(), in.excerpt())
	}
	return err
}

func (in *instance) excerpt() string { return child.QuoteOutput(strings.TrimSpace(in.tail(4 << 10))) }

// awaitStartup returns once the program has started all of its servers, of which the first may only be for metrics.
func (s *session) awaitStartup(ctx context.Context) error {
	for start, pause := time.Now(), time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		if err := s.awaitServers(ctx, nil); err != nil {
			return err
		} else if s.process == nil || s.isSpent(restless) {
			return s.awaitServers(ctx, s.serverNames())
		}
		traceback, err := s.dump(ctx, slices.Min(slices.Collect(maps.Keys(s.servers))))
		if err != nil {
			return err
		} else if s.isAtRest(s.reader.ParseTraceback(traceback)) {
			return s.awaitServers(ctx, s.serverNames())
		} else if time.Since(start) > s.Startup/3 {
			s.spend(restless)
		}
		if err := s.await(ctx, pause, func() bool { return false }); ctx.Err() != nil {
			return err
		}
	}
}

// restless stands for a program that is never at rest. Its instances wait for the servers that the first has had by then.
const restless = "restless"

// isAtRest reports whether main serves or waits for its end, and no other code in scope has work to do.
func (c *campaign) isAtRest(all []goroutine) (rests bool) {
	for _, g := range all {
		first := slices.IndexFunc(g.Frames, c.inScope)
		switch {
		case g.ID == "1":
			serves := slices.ContainsFunc(g.Frames, func(f match.Frame) bool { return f.Function == "net/http.(*Server).Serve" })
			works := slices.ContainsFunc(g.Frames, func(f match.Frame) bool { return strings.HasPrefix(f.Function, "database/sql.") })
			rests = serves || !works && waiting().MatchString(g.State)
		case first >= 0 && strings.HasPrefix(g.State, "runn"):
			return false
		}
	}
	return rests
}

var waiting = lazy.Regexp(`^(chan |select|sync\.WaitGroup)`)

// dump returns the traceback of all goroutines, or "" if a server does not answer.
func (s *session) dump(ctx context.Context, server string) (string, error) {
	if s.servers[server] == "" {
		return "", nil
	}
	t, err := s.begin(ctx, &Request{Server: server, Method: "GET", Path: "/", Fault: &Fault{Kind: agent.Dump}})
	if err != nil {
		return "", err
	} else if err := s.await(ctx, s.Timeout, func() bool { return t.answered }); ctx.Err() != nil {
		return "", err
	}
	return t.dump, nil
}
