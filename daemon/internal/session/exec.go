package session

import (
	"errors"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/daemon/internal/remote"
	"github.com/rtsearch/rtsearch/instrument"
)

// ErrReplaced reports that the process has called exec. The session can still run and end the new
// program, but only the session that [Session.FollowExec] returns can search it.
var ErrReplaced = api.Errorf(api.CodeReplaced, "%v", remote.ErrReplaced)

// detectExec reports whether the process has called exec. If so, it forgets the search's breakpoint,
// which went with the old program. It returns false once ErrReplaced has been reported.
func (s *Session) detectExec() bool {
	target, unlock := s.process.Lock()
	defer unlock()
	if s.calledExec || !s.agent.DetectExec(target) {
		return false
	}
	if s.search != nil {
		s.search.armed = false
		s.search.lineWatch = nil
	}
	return true
}

// FollowExec returns a session for the new program after [ErrReplaced]. That session takes the place of
// s. FollowExec returns nil and no error if the new program has no
// probes, or if the debugger cannot follow an exec on this system.
func (s *Session) FollowExec() (*Session, error) {
	path, err := process.Executable(s.process.Pid())
	if err != nil {
		return nil, nil //nolint:nilerr // The program has ended, which the next resume reports.
	}
	binary, err := instrument.Open(path)
	if err != nil {
		return nil, nil //nolint:nilerr // The new program cannot be searched.
	}
	err = s.process.Reload()
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return New(s.process, binary)
}
