// This file keeps the list of the executables that a program has run, and that were not searched.

package session

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// The reasons for an [api.UnsearchedChild], other than the message of an error.
const (
	reasonNoProbes    = "no probes"
	reasonForbidden   = "no permission"
	reasonSystem      = "child processes are not followed on " + runtime.GOOS + "/" + runtime.GOARCH
	reasonOutlived    = "still running when the program ended"
	reasonUnannounced = "out of reach, or still starting when the program ended"
)

// maxUnsearched limits the list, which is a part of each state that clients get.
const maxUnsearched = 256

// Unsearched returns the executables that the program has run in processes which were not searched, or not to their end.
func (g *Group) Unsearched() []api.UnsearchedChild { return slices.Clip(g.unsearched) }

// noteUnsearched adds an executable to the list. It ignores the empty path, which stands for a process that has ended.
func (g *Group) noteUnsearched(path, reason string) {
	child := api.UnsearchedChild{Path: path, Reason: reason}
	if path != "" && len(g.unsearched) < maxUnsearched && !slices.Contains(g.unsearched, child) {
		g.unsearched = append(g.unsearched, child)
		g.config.UnsearchedChanged()
	}
}

// reasonOf says in a few words why an error keeps a process from being searched.
func reasonOf(err error) string {
	switch {
	case errors.Is(err, site.ErrNoTable):
		return reasonNoProbes
	case errors.Is(err, fs.ErrPermission):
		return reasonForbidden
	}
	return cmp.Or(errors.Unwrap(err), err).Error() // The outer error only names the file or the process.
}

// executablePath returns the name of the binary that a process runs, or "" if the process has ended.
func executablePath(pid int) string {
	path, err := process.Executable(pid)
	if errors.Is(err, fs.ErrPermission) { // The process belongs to another user.
		if command := process.CommandLine(pid); len(command) > 0 {
			return command[0]
		}
	}
	if err != nil {
		return ""
	}
	if target, err := os.Readlink(path); err == nil {
		return target
	}
	return path
}

// noteUnfollowed notes why a process has no new session after its exec.
func (g *Group) noteUnfollowed(pid int) {
	reason := reasonSystem
	if _, err := g.binaries.openRunning(pid); err != nil {
		reason = reasonOf(err)
	}
	g.noteUnsearched(executablePath(pid), reason)
}

// readCommands passes the executables that the process has started since its last stop to s.onCommand.
func (s *Session) readCommands(target *proc.Target) error {
	if s.onCommand == nil {
		return nil
	}
	commands, err := s.agent.NewCommands(target)
	for _, command := range commands {
		s.onCommand(s.Pid(), command)
	}
	return err
}

// noteCommand looks at an executable that a process has started, or is about to.
func (g *Group) noteCommand(pid int, command agent.Command) {
	path := command.Path
	if !filepath.IsAbs(path) {
		path = filepath.Join(command.Dir, path)
	}
	path = process.Resolve(pid, path)
	if g.commands[path] {
		return
	}
	if _, err := exec.LookPath(path); err != nil {
		return // The start fails.
	}
	g.commands[path] = true
	cached, err := g.binaries.open(path)
	switch {
	case err != nil:
		g.noteUnsearched(path, reasonOf(err))
	case !process.FollowsChildren:
		g.noteUnsearched(path, reasonSystem)
	default:
		cached.startedAs = path
	}
}

// noteUnannounced notes the probed binaries that were started, and have not been heard of by the program's end.
func (g *Group) noteUnannounced() {
	for _, cached := range g.binaries {
		if !cached.seen {
			g.noteUnsearched(cached.startedAs, reasonUnannounced)
		}
	}
}
