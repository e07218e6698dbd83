package engine

import (
	"slices"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// Mute makes searches skip the matches on a line. The zero line stands for the line of the present match.
func (e *Engine) Mute(params api.MuteParams) (Reply, error) {
	return e.control(func() (*Outcome, error) {
		if e.session == nil {
			return nil, errNoProgram
		}
		line, err := e.lineToMute(params)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(e.State().Muted, line) {
			e.session.Mute(line, true)
			// Clip makes append copy the list, which earlier states share.
			e.publish(func(s *api.State) { s.Muted = append(slices.Clip(s.Muted), line) })
		}
		return nil, nil
	})
}

// lineToMute returns the line that a client means, in the form that the program's matches have.
func (e *Engine) lineToMute(params api.MuteParams) (api.Line, error) {
	if params.Line == (api.Line{}) {
		stop := e.State().Stop
		if stop == nil || stop.Match == nil {
			return api.Line{}, api.Errorf(api.CodeState, "the program is not at a match; name the line to mute")
		}
		if e.isCommand() {
			return e.lineInSnapshot(e.session.Current().Table(), session.LineOf(stop.Match))
		}
		return session.LineOf(stop.Match), nil
	}
	line, err := e.completeLine(params.Line)
	if err != nil {
		return api.Line{}, err
	}
	line, err = e.snapshot.compiledLine(line, params.Source)
	if err != nil {
		return api.Line{}, err
	}
	return e.session.SiteLine(line)
}

// Unmute undoes [Engine.Mute] for a line. The zero line stands for all lines.
func (e *Engine) Unmute(line api.Line) (Reply, error) {
	return e.control(func() (*Outcome, error) {
		line, err := e.completeLine(line)
		if err != nil {
			return nil, err
		}
		all := line == api.Line{}
		muted := e.State().Muted
		if !all && e.session != nil && !slices.Contains(muted, line) {
			line, _ = e.session.SiteLine(line) // The client may have spelled the file's path in another way.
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

// carryOverMutes takes a snapshot of a new program's source, and mutes in that program the lines that
// were muted in the program before. It returns the new lines, and a warning for each that it drops.
func (e *Engine) carryOverMutes() (muted []api.Line, warnings []string) {
	old := e.snapshot
	e.snapshot = takeSnapshot(e.series.Packages())
	muted, warnings = followMutes(e.State().Muted, old, e.snapshot)
	for _, line := range muted {
		e.session.Mute(line, true)
	}
	return muted, warnings
}
