package instrument

// This file has the wrapper, which an interception puts before the go command on the PATH.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/intercept"
	"github.com/rtsearch/rtsearch/instrument/internal/toolexec"
	"github.com/rtsearch/rtsearch/internal/environ"
)

// execArgument is the first argument of this executable when go run or go test runs it as its -exec.
const execArgument = "-rtsearch.exec"

// runWrapper replaces this process by the real go command, or else runs that command to its end.
//
// The go command gets an environment with no interception in it. So it answers as it would without
// rtsearch, and if it is the shim of a version manager, it cannot find its way back to the wrapper.
func runWrapper(command []string) error {
	folder, err := intercept.Find(command[0])
	if err != nil {
		return err
	}
	env := intercept.Remove(nil)
	path, err := environ.LookPath(env, "go")
	if err != nil {
		path = folder.GoCommand // the caller has found the wrapper on another PATH than it has passed on
	}
	line := gocmd.ParseCommandLine(slices.DeleteFunc(slices.Clone(command[1:]), intercept.IsFallbackFlag))
	args := line.Args
	switch {
	case line.Builds():
		args, env = wrapBuild(folder, path, line, env)
	case line.Subcommand == "generate" || line.Subcommand == "tool":
		// These put GOROOT/bin first on the PATH of what they run, and have no -exec to undo that.
		env = folder.ApplyFallback(env)
	case line.Subcommand == "env" && (slices.Contains(args, "-w") || slices.Contains(args, "-u")):
		return changeSettings(folder, path, args, env)
	}
	return intercept.Replace(path, append([]string{"go"}, args...), env)
}

// changeSettings runs a go command that changes the user's settings, and brings the interception's copy up to date.
func changeSettings(folder *intercept.Folder, path string, args, env []string) error {
	cmd := exec.Command(path, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = env, os.Stdout, os.Stderr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		return err
	}
	return folder.CopySettings()
}

// wrapBuild returns the arguments and the environment with which the go command at path gives probes to its build.
func wrapBuild(folder *intercept.Folder, path string, line gocmd.CommandLine, env []string) (args, _ []string) {
	dir, err := os.Getwd()
	if line.Dir != "" {
		dir, err = environ.WorkingFolder(line.Dir)
	}
	if err != nil {
		return line.Args, env // the go command fails in the same way
	}
	c := goCommand{CommandLine: line, folder: folder, dir: dir, env: withCommandFirst(env, path), linkID: filepath.Base(folder.Path)}
	p := c.plan(context.Background())
	flags := p.Flags
	if p.Runs {
		if flag, err := execFlag(folder, p.UserExec); err == nil {
			flags = append(flags, flag)
		}
	}
	return line.Overruled(flags...), environ.With(env, p.Env...)
}

// execFlag returns the flag with which the go command starts each program by way of [runProgram].
func execFlag(folder *intercept.Folder, userExec string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	quotedSelf, selfErr := gocmd.Quote(self)
	quotedFolder, folderErr := gocmd.Quote(folder.Path)
	flag := fmt.Sprintf("-exec=%s %s %s %s", quotedSelf, execArgument, quotedFolder, userExec)
	return strings.TrimSpace(flag), errors.Join(selfErr, folderErr)
}

// runProgram replaces this process by a program of go run or go test, given after the folder of the interception.
// The program may run go commands of its own, as air and mage do, so it gets the interception back.
func runProgram(args []string) error {
	if len(args) < 2 {
		return errors.New("only the go command can run this")
	}
	env := toolexec.WithoutConfig(os.Environ())
	if folder, err := intercept.Open(args[0]); err == nil {
		env = folder.Apply(env)
	}
	path, err := exec.LookPath(args[1])
	if err != nil {
		return err
	}
	return intercept.Replace(path, args[1:], env)
}
