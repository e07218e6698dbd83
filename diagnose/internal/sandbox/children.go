package sandbox

// This file decides where a child may start, on the systems that do not confine children.

import (
	"syscall"

	protocol "github.com/rtsearch/rtsearch/agent/sandbox"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// mayStartIn asks to start a process. The argument is the absolute path of its working folder.
// Only the hooks for macOS and Windows ask it, and their added files spell it too.
const mayStartIn protocol.Question = "start-in"

// checkStart decides whether the process pid may start a child in a folder. Nothing would stop the child's
// writes there, so the folder has to be one that the program may write to. The caller holds b.mu.
func (b *Box) checkStart(pid int, dir string) decision {
	folder, err := b.resolve(pid, dir, resolveOptions{followLast: true})
	if err != nil {
		return errnoOf(err)
	}
	dir = realPath(folder.path)
	if b.Contains(dir) || withinAny(dir, b.sandbox.writableDirs) || !paths.IsDir(dir) { // without a folder, the call fails by itself
		return proceed
	}
	b.recordRefusal(permit.Refusal{Kind: permit.Start, Target: dir, Flag: "--" + permit.WriteFlag + "=" + dir})
	return syscall.EACCES
}
