package session

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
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
	physical, compiled api.Line
	breakpoint         *delve.Breakpoint // nil unless it is set
}

const tripwireName = "rtsearchAt"

// maxHeading bounds how far below its first line the code of a statement starts.
const maxHeading = 8

// confine keeps a search to the line of its query, if that has one.
func (s *Session) confine(search *search) (err error) {
	at := api.Line{File: search.query.File, Line: search.query.Line}
	if at.Line == 0 {
		return nil
	} else if _, err := os.Stat(at.File); errors.Is(err, fs.ErrNotExist) {
		return api.Errorf(api.CodeInvalidParams, "there is no file %s", at.File)
	} else if search.query.Text != "" {
		search.only, err = s.SiteLine(at)
		return err
	}
	src, err := os.ReadFile(at.File)
	if err != nil {
		return api.Errorf(api.CodeInvalidParams, "%v", err)
	}
	lines := token.NewFileSet()
	// With no name, the parser leaves a relative //line directive as the compiler does.
	tree, _ := parser.ParseFile(lines, "", src, parser.SkipObjectResolution)
	file := lines.File(1)
	for n := passage(file, tree, at.Line); n <= min(at.Line+maxHeading, file.LineCount()); n++ { // "for {", for one, has no code
		named := file.Position(file.LineStart(n))
		if compiled := (api.Line{File: s.CompiledName(cmp.Or(named.Filename, at.File)), Line: named.Line}); s.hasCode(compiled) {
			search.tripwire = &tripwire{physical: api.Line{File: at.File, Line: n}, compiled: compiled}
			return nil
		}
	}
	return api.Errorf(api.CodeInvalidParams, "the program has no code at %s:%d", at.File, at.Line)
}

// passage returns a line, unless that holds a "switch {" or a "fallthrough". The program
// can go through those with no code of theirs, so it returns where it goes from there.
func passage(file *token.File, tree *ast.File, line int) int {
	lineOf := func(n ast.Node) int { return file.PositionFor(n.Pos(), false).Line }
	for n := range ast.Preorder(tree) {
		choice, ok := n.(*ast.SwitchStmt)
		if !ok {
			continue
		}
		falls := false
		for i, clause := range choice.Body.List {
			body := clause.(*ast.CaseClause).Body
			if i == 0 && choice.Init == nil && choice.Tag == nil && lineOf(choice) == line {
				return lineOf(clause)
			} else if len(body) == 0 {
				continue
			} else if falls {
				return lineOf(body[0])
			}
			last, ok := body[len(body)-1].(*ast.BranchStmt)
			falls = ok && last.Tok == token.FALLTHROUGH && lineOf(last) == line
		}
	}
	return line
}

func (s *Session) hasCode(compiled api.Line) bool {
	target, unlock := s.process.Lock()
	defer unlock()
	_, err := proc.FindFileLocation(target, compiled.File, compiled.Line)
	return err == nil
}

func (t *tripwire) set(d *debugger.Debugger) (err error) {
	if t.breakpoint != nil {
		return nil
	}
	if t.breakpoint, err = d.CreateBreakpoint(&delve.Breakpoint{Name: tripwireName, File: t.compiled.File, Line: t.compiled.Line}, "", nil, false); err != nil {
		return fmt.Errorf("cannot pause at %s:%d: %w", filepath.Base(t.physical.File), t.physical.Line, err)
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
			at := s.search.tripwire.physical
			stop.Frames[0].File, stop.Frames[0].Line = at.File, at.Line
			stop.Focus = 0
			stop.Match = (*api.Match)(match.AtLine(match.Frame(stop.Frames[0])))
			stop.Match.Edited = stop.Frames[0].Edited
			s.search.queue = append(s.search.queue, stop)
		}
	}
}
