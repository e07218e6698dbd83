package engine

import (
	"slices"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// Mute makes searches pass over a line.
func (e *Engine) Mute(line api.Line) (Reply, error) {
	return e.control(func() (_ *Outcome, err error) {
		state := e.State()
		switch {
		case e.session == nil:
			return nil, errNoProgram
		case line != api.Line{}:
			if line, err = e.session.SiteLine(line); err != nil {
				return nil, err
			}
		case state.Stop == nil || state.Stop.Match == nil:
			return nil, api.Errorf(api.CodeState, "the program is not at a match; name the line to mute")
		default:
			line = api.Line{File: state.Stop.Match.File, Line: state.Stop.Match.Line}
		}
		if !slices.Contains(state.Muted, line) {
			e.session.Mute(line, true)
			e.publish(func(s *api.State) { s.Muted = append(slices.Clip(s.Muted), line) })
		}
		return nil, nil
	})
}

// Unmute undoes Mute, for one line or for all.
func (e *Engine) Unmute(line api.Line) (Reply, error) {
	return e.control(func() (*Outcome, error) {
		all, muted := line == api.Line{}, e.State().Muted
		if !all && e.session != nil && !slices.Contains(muted, line) {
			line, _ = e.session.SiteLine(line)
		}
		if !all && !slices.Contains(muted, line) {
			return nil, api.Errorf(api.CodeInvalidParams, "%s:%d is not muted", line.File, line.Line)
		}
		var kept []api.Line
		for _, other := range muted {
			if !all && other != line {
				kept = append(kept, other)
			} else if e.session != nil {
				e.session.Mute(other, false)
			}
		}
		e.publish(func(s *api.State) { s.Muted = kept })
		return nil, nil
	})
}
