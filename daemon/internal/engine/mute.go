package engine

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/source"
)

// Mute makes searches pass over a line.
func (e *Engine) Mute(params api.MuteParams) (Reply, error) {
	return e.control(func() (_ *Outcome, err error) {
		state, line := e.State(), params.Line
		switch {
		case e.session == nil:
			return nil, errNoProgram
		case line != api.Line{}:
			if line, err = e.builtLine(params); err != nil {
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

// builtLine returns the line to mute as the program's matches name it.
func (e *Engine) builtLine(params api.MuteParams) (api.Line, error) {
	line := params.Line
	for path, file := range e.built {
		if params.Source == "" || file.text == "" || filepath.Base(path) != filepath.Base(line.File) || !source.Same(path, line.File) {
			continue
		}
		number, ok := source.FollowLine(params.Source, file.text, line.Line)
		if !ok {
			return line, api.Errorf(api.CodeInvalidParams, "%s:%d has been edited since the build; restart, and then mute it", line.File, line.Line)
		}
		line.Line = number
		break
	}
	return e.session.SiteLine(line)
}

// carryMutes gives a new program the mutes of the one before, each where its
// line is in the new build. It returns them, and a warning for each that it drops.
func (e *Engine) carryMutes() (muted []api.Line, warnings []string) {
	before := e.built
	e.built = takeSnapshot(e.binary.Table)
	for _, line := range e.State().Muted {
		if old, now := before[line.File], e.built[line.File]; old.sum != now.sum {
			number, ok := source.FollowLine(old.text, now.text, line.Line)
			if !ok {
				warnings = append(warnings, fmt.Sprintf("the mute of %s:%d is dropped, since that line has been edited", line.File, line.Line))
				continue
			}
			line.Line = number
		}
		e.session.Mute(line, true)
		muted = append(muted, line)
	}
	return muted, warnings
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
