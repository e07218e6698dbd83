//go:build unix

package ctty

import (
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// A Job is a command that runs in the background of a terminal's session. The session's leader is its parent.
type Job struct {
	conn     *net.UnixConn // leads to the leader, which closes it when the command has ended
	requests *gob.Encoder
	replies  chan jobReply
	done     chan struct{}
}

// A jobCommand is the first request on the connection of a job. Each later request is the id of a process group.
type jobCommand struct {
	Path, Dir string
	Args, Env []string
}

// A jobReply is the leader's answer to a request.
type jobReply struct {
	Pid   int
	Error string
}

var errLeaderEnded = errors.New("the leader of the terminal's session has ended")

// StartJob starts a command that has the terminal as its controlling terminal, and sets cmd.Process. The command's streams
// must all be files, and it inherits the ignoring of SIGTTOU. The main function of the calling executable must call [Intercept].
//
// All jobs of a terminal share one session, which lasts until the terminal hangs up or this process ends. When the
// leader of a session ends, macOS revokes all descriptors of the terminal, so a second program could not use it.
func StartJob(cmd *exec.Cmd, terminal *os.File) (*Job, error) {
	dir, err := filepath.Abs(cmd.Dir)
	if err != nil {
		return nil, err
	}
	conn, leadersEnd, err := socketPair()
	if err != nil {
		return nil, err
	}
	err = sendToLeader(terminal, leadersEnd, cmd.Stdin.(*os.File), cmd.Stdout.(*os.File), cmd.Stderr.(*os.File))
	leadersEnd.Close()
	if err != nil {
		conn.Close()
		return nil, err
	}
	job := &Job{conn: conn, requests: gob.NewEncoder(conn), replies: make(chan jobReply, 1), done: make(chan struct{})}
	go job.readReplies()
	pid, err := job.ask(jobCommand{Path: cmd.Path, Dir: dir, Args: cmd.Args, Env: cmd.Environ()})
	if err != nil {
		return nil, err
	}
	cmd.Process, err = os.FindProcess(pid)
	return job, err
}

// SetForeground puts a process group of the session in the terminal's foreground, until the job's command ends.
func (j *Job) SetForeground(group int) error {
	_, err := j.ask(group)
	return err
}

// Done returns a channel that is closed when the command has ended.
func (j *Job) Done() <-chan struct{} { return j.done }

// ask sends the leader a request, and waits for the reply.
func (j *Job) ask(request any) (pid int, _ error) {
	_ = j.requests.Encode(request) // If the connection is closed, no reply comes.
	reply, ok := <-j.replies
	switch {
	case !ok:
		return 0, errLeaderEnded
	case reply.Error != "":
		return 0, errors.New(reply.Error)
	}
	return reply.Pid, nil
}

// readReplies passes on the leader's replies until the job has ended.
func (j *Job) readReplies() {
	defer close(j.done)
	defer close(j.replies)
	defer j.conn.Close()
	replies := gob.NewDecoder(j.conn)
	for {
		var reply jobReply
		if replies.Decode(&reply) != nil {
			return
		}
		j.replies <- reply
	}
}

// leaders holds the connection to the leader of each terminal's session, by the terminal's path.
var leaders = struct {
	sync.Mutex
	conns map[string]*net.UnixConn
}{conns: make(map[string]*net.UnixConn)}

// sendToLeader gives the files of a new job to the leader of a terminal's session, which it starts if there is none.
func sendToLeader(terminal *os.File, files ...*os.File) error {
	leaders.Lock()
	defer leaders.Unlock()
	if conn := leaders.conns[terminal.Name()]; conn != nil {
		if sendFiles(conn, files) == nil {
			return nil
		}
		conn.Close() // The leader belonged to an earlier terminal with the same path.
	}
	conn, err := startLeader(terminal)
	if err != nil {
		return fmt.Errorf("cannot give the program a terminal: %w", err)
	}
	leaders.conns[terminal.Name()] = conn
	return sendFiles(conn, files)
}

// sendFiles sends open files over a connection, and waits for the byte that says that they have arrived.
func sendFiles(conn *net.UnixConn, files []*os.File) error {
	var fds []int
	for _, file := range files {
		fds = append(fds, int(file.Fd()))
	}
	_, _, sendErr := conn.WriteMsgUnix([]byte{0}, unix.UnixRights(fds...), nil)
	if sendErr != nil {
		return fmt.Errorf("%w: %w", errLeaderEnded, sendErr)
	}
	if _, err := conn.Read(make([]byte, 1)); err != nil {
		return errLeaderEnded
	}
	return nil
}

// startLeader starts a copy of this executable that leads a new session on the terminal. The leader gets its files
// as standard streams, since [exec.Cmd.ExtraFiles] could displace a file that the user has opened for the program.
func startLeader(terminal *os.File) (*net.UnixConn, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	conn, leadersEnd, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer leadersEnd.Close()
	leader := &exec.Cmd{
		Path: self, Args: []string{os.Args[0], jobsArgument}, Dir: "/", Stdin: leadersEnd, Stdout: terminal,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: unix.Stdout},
	}
	if err := leader.Start(); err != nil {
		conn.Close()
		return nil, err
	}
	go func() { _ = leader.Wait() }()
	return conn, nil
}

// socketPair returns a connection, and its other end as a file for another process.
func socketPair() (*net.UnixConn, *os.File, error) {
	syscall.ForkLock.RLock() // No child may inherit an end, or the other end would miss its closing.
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		unix.CloseOnExec(fds[0])
		unix.CloseOnExec(fds[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	own, other := os.NewFile(uintptr(fds[0]), "socket"), os.NewFile(uintptr(fds[1]), "socket")
	defer own.Close()
	conn, err := net.FileConn(own)
	if err != nil {
		other.Close()
		return nil, nil, err
	}
	return conn.(*net.UnixConn), other, nil
}
