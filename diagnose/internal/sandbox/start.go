package sandbox

// This file starts programs in a box, and limits their time.

import (
	"cmp"
	"os/exec"
	"runtime"
	"strings"
	"time"

	protocol "github.com/rtsearch/rtsearch/agent/sandbox"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
)

// Start starts a command in the box, and is meant for [child.Options.Start].
// The caller sets cmd.Dir to a folder of the user's, and Start replaces it with the copy of that folder.
func (b *Box) Start(cmd *exec.Cmd) error {
	dir, env, err := b.workingDirAndEnv(cmd.Dir)
	if err != nil {
		return err
	}
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	c, err := b.confinerForRun()
	if err != nil {
		return err
	}
	if c.supervises() {
		cmd.Env = append(cmd.Env, protocol.SupervisedVariable+"=1")
	}
	if err := c.start(cmd); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.recordLeader(cmd.Process.Pid)
	return nil
}

// confinerForRun returns the confiner that starts the programs of the current run.
// Stopping each read is slow, so only a run that pretends writes gets a confiner that does it.
func (b *Box) confinerForRun() (_ *confiner, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.run.pretendsWrites || !b.confiner.supervises() {
		return b.confiner, nil
	}
	if b.pretendConfiner == nil {
		b.pretendConfiner, err = newConfiner(b, true)
	}
	return b.pretendConfiner, err
}

// PrepareForDebugger is the counterpart of [Box.Start] for a program that a debugger in this process starts.
// It returns environment variables that the program has to inherit. They make the program confine itself,
// and change to the copy of dir, before any of its own code runs.
func (b *Box) PrepareForDebugger(dir string) ([]string, error) {
	dir, env, err := b.workingDirAndEnv(dir)
	if err != nil {
		return nil, err
	}
	ruleset, err := b.confiner.inheritableRuleset()
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.run.entrance = append([]string{dir}, env...)
	return []string{
		protocol.SocketVariable + "=" + b.hookSocket,
		protocol.SupervisedVariable + "=",
		protocol.EnterVariable + "=" + cmp.Or(ruleset, "-"),
	}, nil
}

// workingDirAndEnv takes the folder in which a program would run outside the box. It makes sure that the
// folder is copied, and returns the program's working folder in the box and its added environment variables.
func (b *Box) workingDirAndEnv(userDir string) (dir string, env []string, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	dir, err = b.copyWorkingDir(userDir)
	if err != nil {
		return "", nil, err
	}
	env = []string{
		protocol.SocketVariable + "=" + b.hookSocket,
		protocol.SupervisedVariable + "=",
		protocol.EnterVariable + "=",
		"PWD=" + dir,
		"TMPDIR=" + b.TempDir(),
		"GOTMPDIR=" + b.TempDir(),
		"XDG_CACHE_HOME=" + b.cache.copyDir,
		"GOCACHE=" + b.goCache.copyDir,
		"TEST_TELEMETRY_DIR=" + b.telemetryDir(),
	}
	if runtime.GOOS == "windows" {
		env = append(env, "TMP="+b.TempDir(), "TEMP="+b.TempDir(), "LOCALAPPDATA="+b.cache.copyDir)
	}
	if !b.run.network.allowsLookupsAndProxies { // a proxy would connect to any host for the program
		for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"} {
			env = append(env, name+"=", strings.ToLower(name)+"=")
		}
	}
	return dir, env, nil
}

// NewDeadline returns a time limit for a program in the box.
// The time for which the program waits while the box copies a file does not count.
func (b *Box) NewDeadline(limit time.Duration) *child.Deadline {
	return child.NewDeadline(limit, b.copyTime)
}

// copyTime returns the time that the box has spent on replacing placeholders.
// A copy that is under way holds b.mu, so copyTime waits for that copy, and includes it.
func (b *Box) copyTime() time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	var total time.Duration
	for _, t := range b.trees() {
		total += t.copyTime
	}
	return total
}
