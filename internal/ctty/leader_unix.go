//go:build unix

package ctty

import (
	"encoding/gob"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// jobsArgument is the only argument of a copy of this executable that [StartJob] has started as a session leader.
const jobsArgument = "-lead-jobs"

// filesPerJob counts the connection of a job and its three standard streams.
const filesPerJob = 4

// interceptJobs starts jobs and then exits, if [StartJob] has started this process as a leader.
func interceptJobs() {
	if len(os.Args) != 2 || os.Args[1] != jobsArgument {
		return
	}
	conn, err := net.FileConn(os.Stdin)
	if err != nil {
		return
	}
	signal.Ignore(unix.SIGTTOU) // Otherwise only the foreground could choose the next foreground.
	// The leader has the foreground between programs, and must outlast the keys that are typed then.
	signal.Notify(make(chan os.Signal, 1), unix.SIGINT, unix.SIGQUIT, unix.SIGTSTP)
	for {
		files := receiveFiles(conn.(*net.UnixConn))
		if len(files) != filesPerJob {
			os.Exit(0)
		}
		go runJob(files[0], files[1:])
	}
}

// receiveFiles returns the files of a call of [sendFiles], or nil if the connection has been closed.
func receiveFiles(conn *net.UnixConn) []*os.File {
	const bytesPerFD = 4
	control := make([]byte, unix.CmsgSpace(filesPerJob*bytesPerFD))
	_, size, _, _, err := conn.ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil
	}
	messages, err := unix.ParseSocketControlMessage(control[:size])
	if err != nil || len(messages) != 1 {
		return nil
	}
	fds, _ := unix.ParseUnixRights(&messages[0])
	var files []*os.File
	for _, fd := range fds {
		files = append(files, os.NewFile(uintptr(fd), "job"))
	}
	_, _ = conn.Write([]byte{0}) // If the sender has ended, the next read reports that.
	return files
}

// runJob starts the command that comes over a job's connection, and answers requests until that command has ended.
func runJob(socket *os.File, streams []*os.File) {
	conn, err := net.FileConn(socket)
	socket.Close()
	if err != nil {
		return
	}
	defer conn.Close()
	requests, replies := gob.NewDecoder(conn), gob.NewEncoder(conn)
	cmd, err := startJobCommand(requests, streams)
	if err != nil {
		_ = replies.Encode(jobReply{Error: err.Error()})
		return
	}
	_ = replies.Encode(jobReply{Pid: cmd.Process.Pid})
	go func() {
		var group int
		for requests.Decode(&group) == nil {
			var reply jobReply
			if err := setForeground(group); err != nil {
				reply.Error = "cannot put the program in the foreground: " + err.Error()
			}
			_ = replies.Encode(reply)
		}
	}()
	_ = cmd.Wait()
	// The end of the session sends SIGHUP to the foreground, where children of the program may be left.
	_ = setForeground(os.Getpid())
}

// startJobCommand reads a command and starts it in a process group of its own. It closes the streams.
func startJobCommand(requests *gob.Decoder, streams []*os.File) (*exec.Cmd, error) {
	for _, stream := range streams {
		defer stream.Close()
	}
	var command jobCommand
	if err := requests.Decode(&command); err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{
		Path: command.Path, Args: command.Args, Dir: command.Dir,
		Env:   append([]string{}, command.Env...), // A nil environment would stand for the leader's own.
		Stdin: streams[0], Stdout: streams[1], Stderr: streams[2],
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	return cmd, cmd.Start()
}

// setForeground gives a process group the terminal, which is the leader's standard output.
func setForeground(group int) error {
	return unix.IoctlSetPointerInt(unix.Stdout, unix.TIOCSPGRP, group)
}
