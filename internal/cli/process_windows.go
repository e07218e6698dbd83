package cli

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/rtsearch/rtsearch/internal/job"
)

// detachedProcAttr returns the attributes that start a process apart from the console. The process gets a
// console with no window. If it had none at all, a window would open for each of its children.
func detachedProcAttr() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW | job.BreakawayFlag()}
}

// inForeground reports whether a console sends its Ctrl-C to this process and its children.
func inForeground() bool { return true }

// passInterrupt reports true, because the console has given a launched program the Ctrl-C that this process has had.
func passInterrupt(int) bool { return true }

// isBrokenPipe reports whether a write has failed because the reader has left.
func isBrokenPipe(err error) bool {
	return errors.Is(err, windows.ERROR_NO_DATA) || errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_PIPE_NOT_CONNECTED)
}

// replaceProcess runs cmd as a child on this console, because Windows has no exec.
// It returns the child's exit code as an [*exitError].
func replaceProcess(cmd *exec.Cmd) error {
	// The console sends Ctrl-C to the child too, which decides what it means.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &exitError{code: exit.ExitCode()}
	}
	return err
}
