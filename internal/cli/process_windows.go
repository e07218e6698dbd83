package cli

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/sys/windows"
)

// detachedProcAttr returns the attributes that start a process apart from the console.
func detachedProcAttr() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// inForeground reports whether a console sends its Ctrl-C to this process and its children.
func inForeground() bool { return true }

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
