package session

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-delve/delve/pkg/proc"
	delve "github.com/go-delve/delve/service/api"
	"github.com/go-delve/delve/service/debugger"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/match"
)

// A tripwire is the breakpoint of a search for a line, with no text.
type tripwire struct {
	file       string // as the debug information names it
	line       int
	breakpoint *delve.Breakpoint // nil unless it is set
}

const tripwireName = "rtsearchAt"

// maxHeading bounds how far below its first line the code of a statement starts.
const maxHeading = 8

// confine keeps a search to the line of its query, if that has one.
func (s *Session) confine(search *search) (err error) {
	at := api.Line{File: search.query.File, Line: search.query.Line}
	if at.Line == 0 {
		return nil
	} else if _, err := os.Stat(at.File); err != nil {
		return api.Errorf(api.CodeInvalidParams, "there is no file %s", at.File)
	} else if search.query.Text != "" {
		search.only, err = s.SiteLine(at)
		return err
	}
	file := s.CompiledName(at.File)
	target, unlock := s.process.Lock()
	defer unlock()
	for line := at.Line; line <= at.Line+maxHeading; line++ { // "for {", for one, has no code
		if _, err := proc.FindFileLocation(target, file, line); err == nil {
			search.tripwire = &tripwire{file: file, line: line}
			return nil
		}
	}
	return api.Errorf(api.CodeInvalidParams, "the program has no code at %s:%d", at.File, at.Line)
}

func (t *tripwire) set(d *debugger.Debugger) (err error) {
	if t.breakpoint != nil {
		return nil
	}
	if t.breakpoint, err = d.CreateBreakpoint(&delve.Breakpoint{Name: tripwireName, File: t.file, Line: t.line}, "", nil, false); err != nil {
		return fmt.Errorf("cannot pause at %s:%d: %w", filepath.Base(t.file), t.line, err)
	}
	return nil
}

func (t *tripwire) clear(d *debugger.Debugger) (err error) {
	if t.breakpoint != nil {
		_, err = d.ClearBreakpoint(t.breakpoint)
	}
	t.breakpoint = nil
	return err
}

// collectArrivals queues a match for each thread that stands at the tripwire.
func (s *Session) collectArrivals(target *proc.Target) {
	for _, thread := range target.ThreadList() {
		if state := thread.Breakpoint(); !state.Active || state.Breakpoint == nil || state.Logical == nil || state.Logical.Name != tripwireName {
			continue
		}
		if stop := s.onThread(target, thread, api.AtMatch); len(stop.Frames) > 0 {
			stop.Match, stop.Focus = match.AtLine(stop.Frames[0]), 0
			stop.Match.Edited = stop.Frames[0].Edited
			s.search.queue = append(s.search.queue, stop)
		}
	}
}
