//go:build !unix

package intercept

import (
	"os"
	"os/exec"
	"os/signal"
)

// Replace runs a command with the streams of this process, and exits with
// the command's exit code. It returns only if the command cannot be started.
func Replace(path string, args, env []string) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // the console sends Ctrl-C to the command too
	cmd := &exec.Cmd{Path: path, Args: args, Env: env, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = cmd.Wait() // the exit code tells of any failure
	os.Exit(cmd.ProcessState.ExitCode())
	return nil
}
