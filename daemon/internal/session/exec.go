package session

import (
	"errors"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/daemon/internal/remote"
	"github.com/rtsearch/rtsearch/instrument"
)

// ErrReplaced reports that the process has called exec. The session can still run
// and end the new program, but only the result of [Session.Follow] can search it.
var ErrReplaced = api.Errorf(api.CodeReplaced, "%v", remote.ErrReplaced)

// noticeExec reports whether the process has called exec, unless that is known already.
func (s *Session) noticeExec() bool {
	target, unlock := s.process.Lock()
	defer unlock()
	if s.replaced || !s.agent.Replaced(target) {
		return false
	}
	if s.search != nil {
		s.search.armed, s.search.tripwire = false, nil
	}
	return true
}

// Follow returns a session on the new program after [ErrReplaced], which takes the place
// of s. It returns nil if that program has no probes, or the debugger cannot follow an exec on this system.
func (s *Session) Follow() (*Session, error) {
	path, err := process.Executable(s.process.Pid())
	if err != nil {
		return nil, nil //nolint:nilerr // the program has ended, which the next run reports
	}
	binary, err := instrument.Open(path)
	if err != nil {
		return nil, nil //nolint:nilerr // it is no binary that can be searched
	}
	switch err := s.process.Reload(); {
	case errors.Is(err, errors.ErrUnsupported):
		return nil, nil
	case err != nil:
		return nil, err
	}
	next, err := New(s.process, binary)
	if err != nil {
		return nil, err
	}
	next.muted = s.muted
	return next, nil
}
