package ctty

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// leaderArgument is the first argument of a process that is to lead a session.
const leaderArgument = "-lead-session"

// The leader inherits a pipe on which it reports the program's id. Unlike with
// [exec.Cmd.ExtraFiles], the pipe does not displace a file that the user has opened for the program.
const firstReportFD = 200

// Start starts a command in the foreground of a terminal, which must be one of its streams. The other
// streams must be files or nil, and of its SysProcAttr only Ptrace counts. The executable must call [Intercept].
//
// The caller waits for the command as usual, and then calls release, which frees the
// terminal for another program. If the terminal hangs up first, the program is killed.
func Start(cmd *exec.Cmd, terminal *os.File) (release func(), _ error) {
	report, reportFD, err := inheritedPipe()
	if err != nil {
		return nil, err
	}
	defer report.Close()
	stream := slices.Index([]any{cmd.Stdin, cmd.Stdout, cmd.Stderr}, any(terminal))
	traced := cmd.SysProcAttr != nil && cmd.SysProcAttr.Ptrace
	leader := &exec.Cmd{
		Path: "/proc/self/exe",
		Args: append([]string{os.Args[0], leaderArgument, fmt.Sprint(reportFD, stream, traced), cmd.Path}, cmd.Args...),
		Dir:  cmd.Dir, Env: cmd.Environ(), Stdin: cmd.Stdin, Stdout: cmd.Stdout, Stderr: cmd.Stderr,

		SysProcAttr: &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: stream},
	}
	err = leader.Start()
	_ = unix.Close(reportFD)
	if err != nil {
		return nil, err
	}
	release = sync.OnceFunc(func() {
		_ = leader.Process.Signal(unix.SIGHUP)
		_ = leader.Process.Signal(unix.SIGCONT) // a leader that was stopped would never end
		_ = leader.Wait()
	})
	cmd.Process, err = readReport(report, cmd.Path)
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// inheritedPipe returns a pipe whose writing end stays open in child processes.
func inheritedPipe() (reader *os.File, writerFD int, _ error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, 0, err
	}
	defer writer.Close()
	writerFD, err = unix.FcntlInt(writer.Fd(), unix.F_DUPFD, firstReportFD)
	if err != nil {
		reader.Close()
		return nil, 0, err
	}
	return reader, writerFD, nil
}

// readReport returns the process that the leader has started, or the reason that it could not.
func readReport(report *os.File, path string) (*os.Process, error) {
	var pid int
	var errno syscall.Errno
	if _, err := fmt.Fscanln(report, &pid, &errno); err != nil {
		return nil, fmt.Errorf("the process that was to start %s has ended: %w", path, err)
	}
	if errno != 0 {
		return nil, &os.PathError{Op: "fork/exec", Path: path, Err: errno}
	}
	return os.FindProcess(pid)
}

// Intercept leads a session and exits, if [Start] has started this process for that. Call it first in main.
func Intercept() {
	if len(os.Args) < 5 || os.Args[1] != leaderArgument {
		return
	}
	var reportFD, stream int
	var traced bool
	if _, err := fmt.Sscan(os.Args[2], &reportFD, &stream, &traced); err != nil {
		return
	}
	lead(reportFD, stream, traced, os.Args[3], os.Args[4:])
	os.Exit(0)
}

// lead starts the program, and returns after SIGHUP. That comes from
// release, or from the terminal if the process that called Start has died.
func lead(reportFD, stream int, traced bool, path string, args []string) {
	hangup := make(chan os.Signal, 1)
	signal.Notify(hangup, unix.SIGHUP)
	unix.CloseOnExec(reportFD)
	report := os.NewFile(uintptr(reportFD), "report")
	program, err := os.StartProcess(path, args, &os.ProcAttr{
		Files: []*os.File{os.Stdin, os.Stdout, os.Stderr},
		Sys:   &syscall.SysProcAttr{Cloneflags: unix.CLONE_PARENT, Foreground: true, Ctty: stream, Ptrace: traced},
	})
	if err != nil {
		errno := unix.EINVAL
		errors.As(err, &errno)
		fmt.Fprintln(report, 0, int(errno))
		return
	}
	fmt.Fprintln(report, program.Pid, 0)
	<-hangup
	_ = program.Kill()          // usually it has ended already
	signal.Ignore(unix.SIGTTOU) // or a process in the background could not take the foreground
	_ = unix.IoctlSetPointerInt(stream, unix.TIOCSPGRP, os.Getpid())
}
