package mcp

// This file chooses the program that a call is about, and joins the user's programs.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

const errNoProgram = misuse("No program is running. Call start.")

// choose returns the program with a name, or else the one that was used last. If the server has
// no such program, choose joins one that the user is running. The result then names files from that program's folder.
func (c *call) choose(ctx context.Context, name string) (*program, error) {
	// The user may have started their program anew, under another daemon.
	c.programs = slices.DeleteFunc(c.programs, func(p *program) bool { return p.host == nil && p.isGone() })
	p := c.named(name)
	if name == "" && len(c.programs) > 0 {
		p = c.programs[0]
	}
	if p == nil {
		return c.chooseAmongUsers(ctx, name)
	}
	c.use(p)
	return p, nil
}

// named returns the server's program with a name, or nil.
func (s *server) named(name string) *program {
	return s.findProgram(func(p *program) bool { return p.name == name })
}

// findProgram returns the first of the server's programs that satisfies wanted, or nil.
func (s *server) findProgram(wanted func(*program) bool) *program {
	if i := slices.IndexFunc(s.programs, wanted); i >= 0 {
		return s.programs[i]
	}
	return nil
}

// use makes a program the one that was used last, and adds it if it is new.
func (c *call) use(p *program) {
	if !slices.Contains(c.programs, p) {
		// Daemons of different modules may have the same name.
		for n := 2; c.named(p.name) != nil; n++ {
			p.name = fmt.Sprint(p.endpoint.Name, "-", n)
		}
	}
	c.forget(p)
	c.programs = slices.Insert(c.programs, 0, p)
	c.nameFilesFrom(p.dir)
}

// forget removes a program from the list.
func (s *server) forget(p *program) {
	s.programs = slices.DeleteFunc(s.programs, func(other *program) bool { return other == p })
}

// chooseAmongUsers joins the user's program with a name, or else their only one.
func (c *call) chooseAmongUsers(ctx context.Context, name string) (*program, error) {
	var names []string
	var chosen []usersDaemon
	for _, d := range c.usersDaemons() {
		names = append(names, d.Name)
		if name == "" || d.Name == name {
			chosen = append(chosen, d)
		}
	}
	for _, p := range c.programs {
		names = append(names, p.name)
	}
	switch {
	case len(chosen) == 1, len(chosen) > 1 && name != "":
		return c.join(ctx, chosen[0])
	case len(names) == 0:
		return nil, errNoProgram
	case name == "":
		return nil, misusef("The user is running several programs. Choose one with name: %s.", strings.Join(names, ", "))
	}
	return nil, misusef("No program is named %q. The names are: %s.", name, strings.Join(names, ", "))
}

// A usersDaemon is a daemon that the server has not started, with the folder in which it was found.
type usersDaemon struct {
	api.Endpoint
	dir string
}

// usersDaemons returns the daemons that can be joined, in the server's folders and in some more.
func (s *server) usersDaemons(more ...string) (daemons []usersDaemon) {
	for _, dir := range slices.Concat(more, s.folders, []string{s.Dir}) {
		endpoints, _ := client.ListTree(dir) // If the registry cannot be read, no daemon can have registered in it.
		for _, e := range endpoints {
			isListed := slices.ContainsFunc(daemons, func(d usersDaemon) bool { return d.URL == e.URL })
			isJoined := s.findProgram(func(p *program) bool { return p.endpoint.URL == e.URL }) != nil
			if !e.Private && !isListed && !isJoined {
				daemons = append(daemons, usersDaemon{e, dir})
			}
		}
	}
	return daemons
}

// join connects to a daemon of the user's.
func (c *call) join(ctx context.Context, d usersDaemon) (*program, error) {
	p, err := connect(ctx, d.Endpoint, d.dir)
	if err != nil {
		return nil, err
	}
	if _, err := p.Do(ctx, api.MethodResumeOnLeave, nil); err != nil {
		p.Close()
		return nil, err
	}
	close(p.started)
	p.ready = true
	p.dir = p.run().Dir
	c.use(p)
	c.say("Joined %s, which the user has started.", p.name)
	return p, nil
}
