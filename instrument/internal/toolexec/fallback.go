package toolexec

// This file decides what a package does without if it does not compile with all that rtsearch adds.

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/rtsearch/rtsearch/instrument/internal/hook"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// compileWithFallbacks compiles the package, and returns its part of the site table. A failure of rtsearch's
// own changes must not fail the build. So if the package does not compile with them, it is compiled
// without its probes, and then without its hooks too. The table says what has been left out, and why.
// Only the runtime cannot do without its hooks, since the agent runs on them.
func (c *compilation) compileWithFallbacks() (*site.Package, error) {
	table := &site.Package{Path: c.flag("-p"), Library: !c.marks.probes}
	if c.marks.probes {
		probed, err := c.compileWithProbes()
		if err == nil {
			return probed, nil
		}
		table.Failure = err.Error()
	}
	if !c.marks.hooks {
		// If this fails too, the error is in the user's own source, and the compiler reports it as usual.
		return table, c.stepFor(c.files).run(os.Stdout, os.Stderr)
	}
	err := c.compileWithHooksThatFit(table)
	if err == nil {
		return table, nil
	}
	if _, isFatal := errors.AsType[fatalMisfit](err); isFatal {
		return nil, c.Unfit(err)
	}
	misfit := c.Hooks.CompileFailure(table.Path, err)
	if err := c.compileWithoutHooks(); err != nil {
		return nil, err
	}
	if misfit.IsFatal() {
		return nil, c.Unfit(fmt.Errorf("the runtime needs its hooks, but %w", err))
	}
	table.Unhooked = []string{misfit.String()}
	table.Lacks = misfit.Set
	return table, nil
}

// compileWithHooksThatFit compiles the package with its hooks, and with no probes. In the standard library,
// it leaves out the hooks of a function that the compiler rejects, since a package there has many unrelated ones.
func (c *compilation) compileWithHooksThatFit(table *site.Package) error {
	for {
		table.Unhooked, table.Lacks = nil, 0
		err := c.compileChanged(table, make(map[string][]byte))
		failure, isFailure := errors.AsType[*compilerError](err)
		if !isFailure || !c.hasFlag("-std") {
			return err
		}
		further := slices.DeleteFunc(failure.lines(), func(at site.Position) bool {
			return slices.Contains(c.rejected, at) || !slices.Contains(c.files, at.File)
		})
		if len(further) == 0 {
			return err
		}
		c.rejected = append(c.rejected, further...)
	}
}

// A compilerError says that a package does not compile with its probes or its hooks.
type compilerError struct {
	first  string // the first message
	output string // all messages
}

// Error returns the end of a sentence about the probes or the hooks.
func (e *compilerError) Error() string { return "they do not compile: " + e.first }

// messageStart matches the position at the start of a compiler's message, and captures the file and the line.
var messageStart = lazy.Regexp(`(?m)^(\S.*?):(\d+):`)

// lines returns the positions of the messages.
func (e *compilerError) lines() (lines []site.Position) {
	for _, groups := range messageStart().FindAllStringSubmatch(e.output, -1) {
		line, _ := strconv.Atoi(groups[2])
		lines = append(lines, site.Position{File: filepath.Clean(groups[1]), Line: line})
	}
	return lines
}

// compileWithoutHooks compiles a package whose hooks do not compile. It keeps the added files if it can, because the
// hooks of other packages may call them. An error is in the package's own source, and the compiler reports it as usual.
func (c *compilation) compileWithoutHooks() error {
	if len(c.addedFiles) > 0 && c.compileQuietly(c.files) == nil {
		return nil
	}
	c.addedFiles = nil
	return c.stepFor(c.files).run(os.Stdout, os.Stderr)
}

// A fatalMisfit is the error of a hook without which the program would not be sound.
type fatalMisfit struct{ hook.Misfit }

func (m fatalMisfit) Error() string {
	return fmt.Sprintf("the hook on %s.%s is needed, but %v", m.Package, m.Name, m.Reason)
}
