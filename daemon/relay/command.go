package relay

// This file runs the user's command, and makes sense of what it says before the inner end speaks.

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// A command is the user's command while it runs.
type command struct {
	name   string // its first word, for messages
	stdin  io.WriteCloser
	stdout *os.File
	reader *bufio.Reader // reads stdout
	stderr transcript
	banner transcript // the output so far, until the greeting has come

	terminate context.CancelFunc
	ended     chan struct{} // closed when state is set
	state     *os.ProcessState
}

// withRelay returns a command's words, followed by those that start the inner end.
// The command may end with the path of rtsearch, if that is not on the PATH there.
func withRelay(words []string) []string {
	if len(words) > 1 && path.Base(words[len(words)-1]) == "rtsearch" {
		return slices.Concat(words, []string{Subcommand})
	}
	return slices.Concat(words, []string{"rtsearch", Subcommand})
}

// startCommand starts the command of a configuration, with no shell.
func startCommand(config Config) (*command, error) {
	if len(config.Command) == 0 || config.Command[0] == "" {
		return nil, errors.New("the command that leads to the program is empty")
	}
	words := withRelay(config.Command)
	ctx, terminate := context.WithCancel(context.Background())
	c := &command{name: words[0], terminate: terminate, ended: make(chan struct{})}
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir = config.Dir
	cmd.SysProcAttr = commandAttributes(config.Interactive)
	// With this signal, a command that is asking for a password restores the terminal. It is killed after the delay.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = time.Second / 2
	cmd.Stderr = &c.stderr

	// A pipe from StdoutPipe would be closed when the command ends, perhaps with frames left in it.
	stdout, commandEnd, err := os.Pipe()
	if err != nil {
		terminate()
		return nil, err
	}
	defer commandEnd.Close()
	c.stdout, c.reader, cmd.Stdout = stdout, bufio.NewReader(stdout), commandEnd
	c.stdin, err = cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		terminate()
		stdout.Close()
		return nil, fmt.Errorf("cannot run %s: %w", c.name, withoutName(err))
	}
	go func() {
		_ = cmd.Wait() // The state says how the command has ended.
		c.state = cmd.ProcessState
		close(c.ended)
	}()
	return c, nil
}

// withoutName returns the cause of an error of [exec.Cmd.Start], which would repeat the command's name.
func withoutName(err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		return cause
	}
	return err
}

// maxBanner is how many bytes may come before the greeting.
const maxBanner = 1 << 20

// readGreeting skips any banner, and checks the greeting. It returns [io.EOF] if the output ends first.
func (c *command) readGreeting() error {
	for banner := []byte(nil); !bytes.HasSuffix(banner, []byte(greetingPrefix)); {
		b, err := c.reader.ReadByte()
		if err != nil {
			return io.EOF
		}
		if len(banner) == maxBanner {
			return fmt.Errorf("%s has written over 1 MiB, and rtsearch has not answered", c.name)
		}
		banner = append(banner, b)
		_, _ = c.banner.Write([]byte{b}) // It may be a question, with no end of line.
	}
	c.banner.clear()
	var hello greeting
	line, _ := c.reader.ReadSlice('\n')
	switch {
	case json.Unmarshal(line, &hello) != nil:
		return fmt.Errorf("%s does not pass the output of rtsearch on unchanged", c.name)
	case hello.Terminal:
		return fmt.Errorf("%s gives rtsearch a terminal; leave out -t", c.name)
	case hello.Revision < api.Revision:
		return fmt.Errorf("the rtsearch there, %q, is older than this one; use the same release on both sides", hello.Version)
	case hello.Revision > api.Revision:
		return fmt.Errorf("the rtsearch there, %q, is newer than this one; use the same release on both sides", hello.Version)
	}
	return nil
}

// stop ends the command. It first gives the command some time to end by itself, which the end of its input tells it to do.
func (c *command) stop(patience time.Duration) {
	_ = c.stdin.Close()
	select {
	case <-c.ended:
	case <-time.After(patience):
	}
	c.terminate()
	<-c.ended
	_ = c.stdout.Close() // A process that the command has left may still hold the pipe.
}

// said returns the last words of the command to people. Docker writes some of its errors to standard output.
func (c *command) said() string { return cmp.Or(c.stderr.lastLines(), c.banner.lastLines()) }

// failure returns an error that says how a command that has been stopped has ended, and what it said last.
func (c *command) failure() error {
	said := c.said()
	switch {
	case strings.Contains(said, `there is no command "`+Subcommand+`"`):
		return fmt.Errorf("the rtsearch there is too old for this; use the same release on both sides (%s)", said)
	case c.state.ExitCode() == 126 || c.state.ExitCode() == 127: // the codes of a shell and of Docker for a command that cannot run
		return fmt.Errorf("%s cannot start rtsearch there (%s); if it is not on the PATH, end the command with its path", c.name, said)
	case said == "":
		return fmt.Errorf("%s has ended (%v)", c.name, c.state)
	}
	return fmt.Errorf("%s has ended (%v): %s", c.name, c.state, said)
}

// A transcript keeps the end of what a command has said to people. It is safe for concurrent use.
type transcript struct {
	mu   sync.Mutex
	tail []byte
}

func (t *transcript) Write(b []byte) (int, error) {
	const maxTail = 600
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tail = append(t.tail, b...)
	t.tail = t.tail[max(0, len(t.tail)-maxTail):]
	return len(b), nil
}

func (t *transcript) clear() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tail = nil
}

// lastLines returns the last lines that are not empty, on one line. The caller has to escape them.
func (t *transcript) lastLines() string {
	const maxLines = 2 // Some commands end with a line that only gives the exit code.
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.FieldsFunc(string(t.tail), func(r rune) bool { return r == '\n' || r == '\r' })
	return strings.TrimSpace(strings.Join(lines[max(0, len(lines)-maxLines):], " "))
}
