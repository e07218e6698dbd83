// This file runs the tests of several packages as one program: when one binary ends, the next takes its place.

package engine

import (
	"fmt"
	"slices"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// handleExit carries on after the program's first process has ended by itself. It launches the
// next binary of the series, in which the present run goes on, or else publishes the program's end.
func (e *Engine) handleExit() {
	reported := e.session.ReportedLines()
	exit := e.closeGroup()
	if e.command != nil || !e.series.Advance(exit.Code) {
		e.endProgram(nil)
		return
	}
	if err := e.launch(); err != nil {
		e.endProgram(fmt.Errorf("cannot start the tests of %s: %w", e.series.Binary().Table.Tested(), err))
		return
	}
	e.session.AddReportedLines(reported)
	for _, line := range e.State().Muted {
		e.session.Mute(line, true)
	}
	program := *e.State().Program // Earlier states share the original.
	program.PID = e.session.First().Pid()
	program.Position++
	program.Tested = e.series.Binary().Table.Tested()
	e.publish(func(s *api.State) { s.Program = &program })
	if !e.run.goesOn() {
		e.handleStop(e.session.Pause())
	}
}

// goesOn reports whether r is a run that carries on in the next binary. A step ends at that binary's entry.
func (r *run) goesOn() bool { return r != nil && r.mode != stepping }

// closeGroup kills or releases the processes of the present binary, and notes and returns how they ended.
func (e *Engine) closeGroup() api.Exit {
	exit := e.session.Close()
	e.earlierRepeats += e.session.TakeRepeats()
	e.earlierUnsearched = e.unsearched()
	e.session = nil
	e.lastExit = &exit
	return exit
}

// closeSeries frees the binaries, whose processes have been closed. It gives exit the code of the whole series, unless exit is nil.
func (e *Engine) closeSeries(exit *api.Exit) {
	if exit != nil && !exit.Stopped {
		exit.Code = e.series.ExitCode(exit.Code)
	}
	e.series.Close()
	e.series = nil
}

// takeRepeats returns how many repeats have been passed over since the last stop, and starts the count again.
func (e *Engine) takeRepeats() int {
	count := e.earlierRepeats
	e.earlierRepeats = 0
	if e.session != nil {
		count += e.session.TakeRepeats()
	}
	return count
}

// unsearched returns the children that were not searched, of the present binary and of those before it.
func (e *Engine) unsearched() []api.UnsearchedChild {
	all := slices.Clone(e.earlierUnsearched)
	for _, child := range e.session.Unsearched() {
		if !slices.Contains(all, child) {
			all = append(all, child)
		}
	}
	return all
}
