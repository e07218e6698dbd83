package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rtsearch/rtsearch/daemon/internal/pathmap"
)

// A Rule says that a folder of the other machine stands for a local one.
type Rule = pathmap.Rule

// A Config says how to reach another machine.
type Config struct {
	// Command runs the words that are appended to it on the other machine, and passes on their standard streams.
	Command []string
	// Dir is a folder of the checkout, in which the command runs. It is empty for the current folder.
	Dir string
	// Rules overrule the mapping of paths that follows from the program's build.
	Rules []Rule
	// Interactive lets the command use the terminal, as to ask for a password, and take as long as the user needs.
	Interactive bool
	// Waiting, if set, is called with the command's words each time that it has said something and still not answered.
	Waiting func(said string)
}

const (
	// greetingTimeout is how long a command that is not interactive may take to start the inner end.
	greetingTimeout = 30 * time.Second
	// waitingPeriod is how often a command that has not answered is checked for new words.
	waitingPeriod = 2 * time.Second
)

// A Link is the outer end. It is safe for concurrent use.
type Link struct {
	config  Config
	command *command
	paths   *pathmap.Mapper
	out     frameWriter

	done chan struct{} // closed when the command has ended, and err is set
	err  error

	mu          sync.Mutex // guards the fields below
	channels    map[int]*channel
	lastChannel int
}

// A channel is the outer end of a websocket or of a question.
type channel struct {
	id      int
	receive func(message any) // is given each message, with local paths; it must not block
	closed  chan struct{}     // closed when the inner end has closed the channel or has gone, and err is set
	err     error
}

// Dial starts a command, and waits until the inner end has answered. The caller must close the link.
// Its errors, and those of the link's methods, may hold words from the other machine.
func Dial(ctx context.Context, config Config) (*Link, error) {
	paths, err := pathmap.New(config.Dir, config.Rules)
	if err != nil {
		return nil, err
	}
	command, err := startCommand(config)
	if err != nil {
		return nil, err
	}
	err = awaitGreeting(ctx, command, config)
	if errors.Is(err, io.EOF) {
		command.stop(closeTimeout)
		return nil, command.failure()
	}
	if err != nil {
		command.stop(0)
		return nil, err
	}
	l := &Link{config: config, command: command, paths: paths, done: make(chan struct{}), channels: make(map[int]*channel)}
	l.out.out = command.stdin
	go l.read()
	go l.heartbeat()
	return l, nil
}

// awaitGreeting is like [command.readGreeting], but gives up as the context and the configuration say.
func awaitGreeting(ctx context.Context, c *command, config Config) error {
	greeted := make(chan error, 1)
	go func() { greeted <- c.readGreeting() }()
	var timeout <-chan time.Time
	if !config.Interactive {
		timeout = time.After(greetingTimeout)
	}
	tick := time.Tick(waitingPeriod)
	for reported := ""; ; {
		select {
		case err := <-greeted:
			return err
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-timeout:
			const format = "%s has not started rtsearch within %v, and has no terminal at which to ask for a password; it says %q"
			return fmt.Errorf(format, c.name, greetingTimeout, c.said())
		case <-tick:
			if said := c.said(); said != reported && config.Waiting != nil {
				config.Waiting(said)
				reported = said
			}
		}
	}
}

// read handles the frames of the inner end until there are no more, and then ends the command and all channels.
func (l *Link) read() {
	if err := readFrames(l.command.reader, l.handle); err != nil {
		l.command.stop(0)
		l.err = fmt.Errorf("the output of %s is not from rtsearch alone: %w", l.command.name, err)
	} else {
		l.command.stop(closeTimeout)
		l.err = l.command.failure()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.done)
	for _, c := range l.channels {
		c.err = l.err
		close(c.closed)
	}
	l.channels = nil
}

// handle acts on a frame from the inner end.
func (l *Link) handle(f frame) {
	if f.Build != nil {
		l.paths.Learn(f.Build)
	}
	l.mu.Lock()
	c := l.channels[f.Channel]
	if f.Close {
		delete(l.channels, f.Channel)
	}
	l.mu.Unlock()
	if c == nil {
		return
	}
	if message, err := pathmap.Decode(f.Message); err == nil {
		l.paths.ToLocal(message)
		c.receive(message)
	}
	if f.Error != "" {
		c.err = errors.New(strings.Join(strings.Fields(f.Error), " "))
	}
	if f.Close {
		close(c.closed)
	}
}

func (l *Link) heartbeat() {
	tick := time.Tick(heartbeatPeriod)
	for {
		select {
		case <-tick:
			l.out.send(frame{})
		case <-l.done:
			return
		}
	}
}

// open opens a channel with its first frame.
func (l *Link) open(first frame, receive func(message any)) *channel {
	l.mu.Lock()
	l.lastChannel++
	c := &channel{id: l.lastChannel, receive: receive, closed: make(chan struct{})}
	if l.channels == nil {
		c.err = l.err
		close(c.closed)
	} else {
		l.channels[c.id] = c
	}
	l.mu.Unlock()
	first.Channel = c.id
	l.out.send(first)
	return c
}

// ask puts a question to the inner end, and decodes the answer.
func (l *Link) ask(ctx context.Context, service service, question, answer any) error {
	encoded, err := json.Marshal(question)
	if err != nil {
		return err
	}
	var received any
	c := l.open(frame{Open: service, Message: encoded}, func(message any) { received = message })
	select {
	case <-c.closed:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if c.err != nil {
		return c.err
	}
	encoded, _ = json.Marshal(received) // It has been decoded from JSON.
	return json.Unmarshal(encoded, answer)
}

// Where has [Server.Where] answer a question, and decodes the answer, with local paths.
func (l *Link) Where(ctx context.Context, question, answer any) error {
	return l.ask(ctx, serviceWhere, question, answer)
}

// chooseProgram returns the name of the inner daemon that a name stands for. An empty name stands for the only one.
func (l *Link) chooseProgram(ctx context.Context, name string) (string, error) {
	var names []string
	if err := l.ask(ctx, servicePrograms, nil, &names); err != nil {
		return "", err
	}
	switch {
	case name == "" && len(names) == 1:
		return names[0], nil
	case name == "":
		return "", fmt.Errorf("%d programs are running there; pick one by its name: %q", len(names), names)
	case !slices.Contains(names, name):
		return "", fmt.Errorf("no program is running there as %q; the names are %q", name, names)
	}
	return name, nil
}

// Close ends the command, and with it the inner end. The programs there run on.
func (l *Link) Close() {
	l.command.stop(closeTimeout)
	<-l.done
}
