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

// leaderArgument is the first argument of a copy of this executable that is started as a session leader.
const leaderArgument = "-lead-session"

// firstReportFD is the lowest file descriptor for the pipe on which the leader reports the program's process id.
// [exec.Cmd.ExtraFiles] would put the pipe at 3, where it could displace a file that the user has opened for the program.
const firstReportFD = 200

// extraFD is where the leader finds a terminal that is not one of the standard streams.
const extraFD = 3

// Start starts a command in the foreground of a terminal, which need not be one of the command's standard streams.
// Those streams must be files or nil. All fields of cmd.SysProcAttr except Ptrace are ignored.
// The main function of the calling executable must call [Intercept].
//
// The caller waits for the command as usual, and then calls release, which frees the
// terminal for another program. If the terminal hangs up first, the program is killed.
func Start(cmd *exec.Cmd, terminal *os.File) (release func(), _ error) {
	report, reportFD, err := inheritedPipe()
	if err != nil {
		return nil, err
	}
	defer report.Close()
	terminalFD := slices.Index([]any{cmd.Stdin, cmd.Stdout, cmd.Stderr}, any(terminal))
	var extraFiles []*os.File
	if terminalFD < 0 {
		terminalFD, extraFiles = extraFD, []*os.File{terminal}
	}
	traced := cmd.SysProcAttr != nil && cmd.SysProcAttr.Ptrace
	leader := &exec.Cmd{
		Path: "/proc/self/exe",
		Args: append([]string{os.Args[0], leaderArgument, fmt.Sprint(reportFD, terminalFD, traced), cmd.Path}, cmd.Args...),
		Dir:  cmd.Dir, Env: cmd.Environ(), Stdin: cmd.Stdin, Stdout: cmd.Stdout, Stderr: cmd.Stderr,

		ExtraFiles:  extraFiles,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: terminalFD},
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

// readReport reads the leader's report, a process id and an errno. It returns the program's process,
// or the reason why the leader could not start the program.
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

// Intercept acts as the session leader and then exits, if [Start] or [StartJob] has started this process as a leader.
// Otherwise it returns at once. Call it first in main.
func Intercept() {
	interceptJobs()
	if len(os.Args) < 5 || os.Args[1] != leaderArgument {
		return
	}
	var reportFD, terminalFD int
	var traced bool
	if _, err := fmt.Sscan(os.Args[2], &reportFD, &terminalFD, &traced); err != nil {
		return
	}
	leadSession(reportFD, terminalFD, traced, os.Args[3], os.Args[4:])
	os.Exit(0)
}

// leadSession starts the program, and returns after SIGHUP. The signal comes from the release
// function of [Start], or from the terminal if the process that called Start has died.
func leadSession(reportFD, terminalFD int, traced bool, path string, args []string) {
	hangup := make(chan os.Signal, 1)
	signal.Notify(hangup, unix.SIGHUP)
	unix.CloseOnExec(reportFD)
	if terminalFD == extraFD {
		unix.CloseOnExec(terminalFD)
	}
	report := os.NewFile(uintptr(reportFD), "report")
	program, err := os.StartProcess(path, args, &os.ProcAttr{
		Files: []*os.File{os.Stdin, os.Stdout, os.Stderr},
		Sys:   &syscall.SysProcAttr{Cloneflags: unix.CLONE_PARENT, Foreground: true, Ctty: terminalFD, Ptrace: traced},
	})
	if err != nil {
		errno := unix.EINVAL
		errors.As(err, &errno)
		fmt.Fprintln(report, 0, int(errno))
		return
	}
	fmt.Fprintln(report, program.Pid, 0)
	<-hangup
	_ = program.Kill()          // usually the program has ended already
	signal.Ignore(unix.SIGTTOU) // this signal would stop a background process that takes the foreground
	_ = unix.IoctlSetPointerInt(terminalFD, unix.TIOCSPGRP, os.Getpid())
}
