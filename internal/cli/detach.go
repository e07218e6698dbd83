package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
)

// detachedVariable names the log of a daemon in the background. That is this
// same command again, which answers with its endpoint on standard output.
const detachedVariable = "RTSEARCH_DETACHED"

func (f *runFlags) startDetached(ctx context.Context) (err error) {
	log, err := daemon.CreateLog()
	if err != nil {
		return fmt.Errorf("cannot make a log: %w", err)
	}
	defer func() {
		if log.Close(); err != nil {
			_ = os.Remove(log.Name())
		}
	}()
	endpoint, err := spawn(log)
	if err != nil {
		return err
	}
	l, err := join(context.WithoutCancel(ctx), endpoint)
	if err != nil {
		return err
	}
	defer l.close()
	state, err := f.begin(ctx, l)
	if err == nil {
		err = f.output.reportSecret(func(report render.Report) error {
			announce(report, endpoint, state)
			return nil
		})
	}
	if err != nil {
		_, _ = l.Do(context.WithoutCancel(ctx), api.MethodStop, nil) // it may have ended by itself
	}
	return err
}

func spawn(log *os.File) (endpoint api.Endpoint, _ error) {
	self, err := os.Executable()
	if err != nil {
		return endpoint, err
	}
	cmd := exec.Command(self, os.Args[1:]...)
	cmd.Args[0], cmd.Env = os.Args[0], append(os.Environ(), detachedVariable+"="+log.Name())
	cmd.Stderr, cmd.SysProcAttr = log, background()
	answer, err := cmd.StdoutPipe()
	if err != nil {
		return endpoint, err
	} else if err := cmd.Start(); err != nil {
		return endpoint, err
	}
	if json.NewDecoder(answer).Decode(&endpoint) == nil {
		return endpoint, nil
	}
	_ = cmd.Wait() // its log says more
	message, _ := os.ReadFile(log.Name())
	return endpoint, errors.New(strings.TrimPrefix(strings.TrimSpace(string(message)), "rtsearch: "))
}

func serveDetached(ctx context.Context, config daemon.Config, log string) error {
	if err := os.Unsetenv(detachedVariable); err != nil {
		return err
	}
	ctx, release := interruptible(ctx)
	defer release()
	config.Log, config.Streams = log, daemon.Streams{Stdout: os.Stderr, NoInput: true}
	d, err := daemon.Listen(config)
	if err != nil {
		return err
	}
	defer d.Close()
	if err := json.NewEncoder(os.Stdout).Encode(d.Endpoint); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
	case <-d.Done():
	}
	return farewell(render.NewText(os.Stderr, os.Stderr), d.Close())
}
