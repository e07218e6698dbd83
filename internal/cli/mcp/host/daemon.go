package host

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/environ"
)

// The roles of a host's processes.
const (
	supervisorRole = "supervisor"
	daemonRole     = "daemon"
)

// Run does the work of a process that [Start] has started, directly or not.
func Run(ctx context.Context, role string) error {
	switch role {
	case daemonRole:
		return serve(ctx)
	case supervisorRole:
		return supervise(ctx)
	}
	return fmt.Errorf("there is no role %q", role)
}

// serve runs the daemon that the server asks for, until the server closes the pipe or dies, or a client stops the daemon.
func serve(ctx context.Context) error {
	fromServer := os.Stdin
	var r request
	if err := json.NewDecoder(fromServer).Decode(&r); err != nil {
		return err
	}
	answer := json.NewEncoder(os.Stdout)
	d, err := r.listen()
	if err != nil {
		return answer.Encode(response{Error: err.Error()})
	}
	defer d.Close()
	if err := answer.Encode(response{Endpoint: d.Endpoint}); err != nil {
		return err
	}
	serverGone := make(chan struct{})
	go func() {
		defer close(serverGone)
		_, _ = io.Copy(io.Discard, fromServer) // An error means the same as the end.
	}()
	select {
	case <-serverGone:
	case <-ctx.Done():
	case <-d.Done():
	}
	return nil
}

// listen starts the daemon for a request.
func (r *request) listen() (*daemon.Daemon, error) {
	env, err := environ.WithMap(nil, r.Env)
	if err != nil {
		return nil, err
	}
	buildEnv, err := environ.WithMap(nil, buildVariables(r.Env))
	if err != nil {
		return nil, err
	}
	if len(r.Command) > 0 {
		buildEnv = env
	}
	streams, err := r.openStreams()
	if err != nil {
		return nil, err
	}
	return daemon.Listen(daemon.Config{
		Name:    r.Name,
		Linger:  true,
		Private: true, // A person's search would replace the agent's, and its output would be out of their sight.
		Program: daemon.Program{
			Command:  r.Command,
			Packages: r.Packages,
			Options:  instrument.Options{Dir: r.Dir, Env: buildEnv, Scope: r.Scope, Tags: r.Tags, Test: r.Test},
			Args:     r.Args,
			Dir:      r.WorkDir,
			Env:      env,
			Streams:  streams,
		},
	})
}

// openStreams returns the program's streams. Standard error of this process leads to the server's [Output].
// A daemon gives [os.Stdin] to its program, so openStreams replaces that.
func (r *request) openStreams() (daemon.Streams, error) {
	streams := daemon.Streams{Stdout: os.Stderr, Stderr: os.Stderr}
	switch {
	case r.Terminal:
		os.Stdin = os.Stderr
		streams.Terminal = r.TerminalPath
	case r.Input != "":
		reader, writer, err := os.Pipe()
		if err != nil {
			return streams, err
		}
		go func() {
			defer writer.Close()
			_, _ = writer.WriteString(r.Input) // The program need not read it all.
		}()
		os.Stdin = reader
		streams.ReplayInput = true
	default:
		streams.NoInput = true
	}
	return streams, nil
}
