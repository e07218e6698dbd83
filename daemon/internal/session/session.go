package session

import (
	"fmt"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/daemon/internal/remote"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Session is a probed process under the debugger. It is not safe for concurrent use.
//
// The program runs only during a call that takes a context. When that context is done, the call
// returns a nil [*Stop] and no error. The caller may then repeat the call, and the program goes on as
// if nothing had happened, or else call [Session.Pause]. If the program ends, the error is a
// [process.ExitError]. If the program calls exec, the error is [ErrReplaced].
type Session struct {
	binary     *instrument.Binary
	process    *process.Process
	agent      *remote.Agent
	sources    *sources
	attended   bool // see SetAttended
	crashing   bool // the program has stopped at a crash, and can only end
	calledExec bool // the process has called exec, so it runs another program than binary

	// A [Group] sets these fields.
	child     *api.Process // nil for the first process of a program
	onCommand func(pid int, command agent.Command)
	launched  bool // the process descends from a command, and so is killed if this process dies

	lastSearchID uint64
	search       *search // nil if there is no query
	mutedLines   map[api.Line]bool
	step         *step // nil unless a step is under way
	lastStop     *Stop // the stop that was returned last
}

// A Stop describes a paused program. It adds to [api.Stop] what is needed to address its frames.
type Stop struct {
	api.Stop
	// Depths holds Delve's index for each of Frames. Delve also counts the frames that are left out.
	Depths []int

	agentFrames int  // how many innermost frames were left out because they belong to a call of the agent
	inLibrary   bool // the frames of a library, in which a hook has matched, were left out too
	afterResult bool // the outermost frame of the agent is a probe that can follow the assignment of a call's result

	// searchID is the search that has found the match, for as long as the goroutine stands at it. See repeat.go.
	searchID uint64
	value    valueKey
}

// New returns a session for a process that runs binary. If it fails, it closes the process.
func New(p *process.Process, binary *instrument.Binary) (*Session, error) {
	s := &Session{
		binary:     binary,
		process:    p,
		sources:    newSources(binary.Table),
		mutedLines: make(map[api.Line]bool),
		lastStop:   &Stop{Stop: api.Stop{Reason: api.AtEntry}},
	}
	if err := s.connectToAgent(); err != nil {
		p.Close()
		return nil, fmt.Errorf("cannot reach the probes in the program: %w", err)
	}
	p.DetectExec = s.detectExec
	return s, nil
}

// connectToAgent finds the agent, and leaves the program with no search and unattended.
func (s *Session) connectToAgent() (err error) {
	s.agent, err = remote.Find(s.process.Debugger)
	if err != nil {
		return err
	}
	s.lastSearchID, err = s.agent.Reset()
	if err != nil {
		return err
	}
	return s.SetAttended(false)
}

// Close kills a launched program, or releases an attached one, and says how the program ended.
func (s *Session) Close() api.Exit {
	_ = s.Disarm() // A program that cannot be written to is gone.
	return s.process.Close()
}

// Abandon kills or releases the program as Close does. It is the only method that may be called
// while another goroutine is stuck in the session.
func (s *Session) Abandon() api.Exit { return s.process.Abandon() }

// CheckKilled finds out whether something else has killed the program while it was stopped.
// It returns false if the program's end was already known.
func (s *Session) CheckKilled() bool { return s.process.CheckKilled() }

// InterruptPending reports whether Ctrl-C has sent a signal to the program while it was stopped.
func (s *Session) InterruptPending() bool { return s.process.InterruptPending() }

// Ended reports whether the program has ended, or the debugger has lost it.
func (s *Session) Ended() bool { return s.process.Ended() }

// Debugger returns the program's debugger. The caller must not resume the program with it.
func (s *Session) Debugger() *debugger.Debugger { return s.process.Debugger }

// SetAttended says whether a person is watching. An attended program stops at runtime.Breakpoint.
// If it was launched, it also stops at a panic or a fatal error.
func (s *Session) SetAttended(on bool) error {
	s.attended = on
	s.process.CatchBreakpointCalls(on)
	// Some of the breakpoints for crashes lie in the runtime's signal handler. If this process were
	// killed, that handler could not get past them to remove them. So an attached program, which has
	// to outlive this process, does not get them.
	disabled := !on || s.process.Attached() && !s.launched
	for _, breakpoint := range s.process.Debugger.Breakpoints(false) {
		if crashKinds[breakpoint.Name] == nil || breakpoint.Disabled == disabled {
			continue
		}
		breakpoint.Disabled = disabled
		if err := s.process.Debugger.AmendBreakpoint(breakpoint); err != nil {
			return err
		}
	}
	return nil
}

// Pid returns the id of the session's process.
func (s *Session) Pid() int { return s.process.Pid() }

// Child describes the session's process. It returns nil for the first process of a program.
func (s *Session) Child() *api.Process { return s.child }

// NumberInRecord returns the number that the session's process has in the record of the run, or zero if it has none.
func (s *Session) NumberInRecord() uint32 { return s.agent.NumberInRecord() }

// Table returns the site table of the session's process.
func (s *Session) Table() *site.Table { return s.binary.Table }
