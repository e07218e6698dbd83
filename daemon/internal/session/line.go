// This file handles a query that names a line, as the flag --at does.

package session

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"

	"github.com/go-delve/delve/pkg/proc"
	delve "github.com/go-delve/delve/service/api"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A lineWatch serves a query that breakpoints can answer, with no probe of a text.
type lineWatch interface {
	set(*debugger.Debugger) error
	clear(*debugger.Debugger) error
	// describeArrival returns the stop for a thread at the named breakpoint, or nil if that is no match.
	describeArrival(s *Session, target *proc.Target, thread proc.Thread, breakpoint string) *Stop
}

// A lineBreakpoint serves a query that has a line but no text. Such a query matches each time that
// the program reaches the line, so it needs an ordinary breakpoint and not the agent.
type lineBreakpoint struct {
	physical   api.Line          // the line in the file on disk
	compiled   api.Line          // the same line as the debug information names it, after //line directives
	breakpoint *delve.Breakpoint // nil unless the breakpoint is set
}

// lineBreakpointName tells the breakpoint of a lineBreakpoint from the user's breakpoints.
const lineBreakpointName = ownBreakpointPrefix + "At"

// maxLinesToCode limits how far below its first line a statement's code may start. The line
// "for {", for example, has no code.
const maxLinesToCode = 8

// restrictToLine makes a search match only on the line that its query names, if the query names one.
func (s *Session) restrictToLine(search *search) (err error) {
	at := api.Line{File: search.query.File, Line: search.query.Line}
	if at.Line == 0 {
		return nil
	}
	if err := requireFile(at.File); err != nil && !mayBeAbsent(s.binary.Table, at.File) {
		return err
	}
	switch {
	case search.query.Failing:
		search.lineWatch, err = s.newFailureWatch(at)
	case search.query.Text != "":
		search.onlyLine, err = s.SiteLine(at)
	default:
		search.lineWatch, err = s.newLineBreakpoint(at)
	}
	return err
}

// newLineBreakpoint finds the first code that the program runs when it reaches a line. It does not
// set the breakpoint.
func (s *Session) newLineBreakpoint(at api.Line) (*lineBreakpoint, error) {
	src, err := os.ReadFile(at.File)
	if err != nil && mayBeAbsent(s.binary.Table, at.File) {
		return s.newLineBreakpointWithoutSource(at)
	}
	if err != nil {
		return nil, api.Errorf(api.CodeInvalidParams, "%v", err)
	}
	fset := token.NewFileSet()
	// Given no file name, the parser leaves a relative path in a //line directive alone, as the compiler does.
	tree, _ := parser.ParseFile(fset, "", src, parser.SkipObjectResolution)
	file := fset.File(1)
	lastLine := min(at.Line+maxLinesToCode, file.LineCount())
	for line := skipSwitchJump(file, tree, at.Line); line <= lastLine; line++ {
		position := file.Position(file.LineStart(line))
		compiled := api.Line{File: s.CompiledName(cmp.Or(position.Filename, at.File)), Line: position.Line}
		if s.hasCode(compiled) {
			return &lineBreakpoint{physical: api.Line{File: at.File, Line: line}, compiled: compiled}, nil
		}
	}
	return nil, noCodeError(at)
}

// newLineBreakpointWithoutSource is like newLineBreakpoint, for a file that is not on this machine.
func (s *Session) newLineBreakpointWithoutSource(at api.Line) (*lineBreakpoint, error) {
	for line := at.Line; line <= at.Line+maxLinesToCode; line++ {
		position := s.binary.Table.Compiled(site.Position{File: at.File, Line: line})[0]
		compiled := api.Line{File: s.CompiledName(position.File), Line: position.Line}
		if s.hasCode(compiled) {
			return &lineBreakpoint{physical: api.Line{File: at.File, Line: line}, compiled: compiled}, nil
		}
	}
	return nil, noCodeError(at)
}

func noCodeError(at api.Line) error {
	if !isGo(at.File) {
		return api.Errorf(api.CodeInvalidParams, "%s:%d is no line of code; give a text that it writes or holds", at.File, at.Line)
	}
	return api.Errorf(api.CodeInvalidParams, "the program has no code at %s:%d", at.File, at.Line)
}

// skipSwitchJump returns the line that the program goes to next, if the given line holds a bare
// "switch {" or a "fallthrough". The program can pass such a line without running any code that
// belongs to it. Any other line is returned unchanged.
func skipSwitchJump(file *token.File, tree *ast.File, line int) int {
	lineOf := func(n ast.Node) int { return file.PositionFor(n.Pos(), false).Line }
	for n := range ast.Preorder(tree) {
		stmt, ok := n.(*ast.SwitchStmt)
		if !ok {
			continue
		}
		clauses := stmt.Body.List
		if len(clauses) > 0 && stmt.Init == nil && stmt.Tag == nil && lineOf(stmt) == line {
			return lineOf(clauses[0])
		}
		afterFallthrough := false
		for _, clause := range clauses {
			body := clause.(*ast.CaseClause).Body
			if len(body) == 0 {
				continue
			}
			if afterFallthrough {
				return lineOf(body[0])
			}
			last, ok := body[len(body)-1].(*ast.BranchStmt)
			afterFallthrough = ok && last.Tok == token.FALLTHROUGH && lineOf(last) == line
		}
	}
	return line
}

// hasCode reports whether the debug information has instructions for a line.
func (s *Session) hasCode(compiled api.Line) bool {
	target, unlock := s.process.Lock()
	defer unlock()
	_, err := proc.FindFileLocation(target, compiled.File, compiled.Line)
	return err == nil
}

// set sets the breakpoint, unless it is set already.
func (b *lineBreakpoint) set(d *debugger.Debugger) (err error) {
	if b.breakpoint != nil {
		return nil
	}
	request := &delve.Breakpoint{Name: lineBreakpointName, File: b.compiled.File, Line: b.compiled.Line}
	b.breakpoint, err = d.CreateBreakpoint(request, "", nil, false)
	if err != nil {
		return fmt.Errorf("cannot pause at %s:%d: %w", filepath.Base(b.physical.File), b.physical.Line, err)
	}
	return nil
}

// clear removes the breakpoint, if it is set.
func (b *lineBreakpoint) clear(d *debugger.Debugger) error {
	if b.breakpoint == nil {
		return nil
	}
	_, err := d.ClearBreakpoint(b.breakpoint)
	b.breakpoint = nil
	return err
}

// describeArrival implements [lineWatch].
func (b *lineBreakpoint) describeArrival(s *Session, target *proc.Target, thread proc.Thread, breakpoint string) *Stop {
	if breakpoint != lineBreakpointName {
		return nil
	}
	stop := s.describeThread(target, thread, api.AtMatch)
	if len(stop.Frames) == 0 {
		return nil
	}
	top := &stop.Frames[0]
	top.File = b.physical.File
	top.Line = b.physical.Line
	stop.Focus = 0
	stop.Match = (*api.Match)(match.AtLine(match.Frame(*top)))
	stop.Match.Edited = top.Edited
	return stop
}

// queueLineMatches queues a match for each thread that stands at a breakpoint of the search's lineWatch.
func (s *Session) queueLineMatches(target *proc.Target) {
	for _, thread := range target.ThreadList() {
		at := activeBreakpoint(thread)
		if at == nil {
			continue
		}
		if stop := s.search.lineWatch.describeArrival(s, target, thread, at.Logical.Name); stop != nil {
			s.nameTest(stop.Match, target, thread)
			s.search.queue = append(s.search.queue, stop)
		}
	}
}
