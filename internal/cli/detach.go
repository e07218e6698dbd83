package cli

// For --detach, rtsearch runs itself again in the background, with the same arguments. That copy is
// the daemon, and writes its endpoint to its standard output. The first process then
// connects as a client, has the program built and started, reports that, and ends.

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
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/render"
)

// detachedVariable is the environment variable that tells the copy that it is the daemon. Its value is the
// path of the log.
const detachedVariable = "RTSEARCH_DETACHED"

// startDetached starts a daemon in the background, and has it start the program. If that fails, it stops the
// daemon.
func (f *runFlags) startDetached(ctx context.Context) (err error) {
	log, err := daemon.CreateLog()
	if err != nil {
		return fmt.Errorf("cannot make a log: %w", err)
	}
	defer func() {
		log.Close()
		if err != nil {
			_ = os.Remove(log.Name())
		}
	}()
	endpoint, err := spawnDaemon(log)
	if err != nil {
		return err
	}
	c, err := joinDaemon(context.WithoutCancel(ctx), endpoint)
	if err != nil {
		return err
	}
	defer c.disconnect()
	state, err := f.startUnlessLazy(ctx, c)
	if err == nil {
		err = f.output.writeSecret(func(out render.Output) error {
			announce(report.To(out), endpoint, state)
			return nil
		})
	}
	if err != nil {
		_, _ = c.Do(context.WithoutCancel(ctx), api.MethodStop, nil) // the daemon may have ended by itself
	}
	return err
}

// spawnDaemon starts the copy of this process, and returns its endpoint.
func spawnDaemon(log *os.File) (endpoint api.Endpoint, _ error) {
	self, err := os.Executable()
	if err != nil {
		return endpoint, err
	}
	cmd := exec.Command(self, os.Args[1:]...)
	cmd.Args[0] = os.Args[0]
	cmd.Env = environ.With(nil, detachedVariable+"="+log.Name())
	cmd.Stderr = log
	cmd.SysProcAttr = detachedProcAttr()
	answer, err := cmd.StdoutPipe()
	if err != nil {
		return endpoint, err
	}
	if err := cmd.Start(); err != nil {
		return endpoint, err
	}
	if json.NewDecoder(answer).Decode(&endpoint) == nil {
		return endpoint, nil
	}
	// The copy has failed, and has written its error to the log. This process adds the prefix again.
	_ = cmd.Wait()
	message, _ := os.ReadFile(log.Name())
	return endpoint, errors.New(strings.TrimPrefix(strings.TrimSpace(string(message)), errorPrefix))
}

// serveDetached is the work of the copy. It runs a daemon until a client stops it.
// Without --lazy, the daemon also ends when its program does.
func serveDetached(ctx context.Context, config daemon.Config, log string) error {
	ctx, release := withInterrupt(ctx)
	defer release()
	// An rtsearch that the program or its build starts must not take itself for a detached daemon.
	config.Env = environ.Without(config.Env, detachedVariable)
	config.Options.Env = config.Env
	config.Log = log
	config.Remark = remark
	config.Streams = daemon.Streams{Stdout: os.Stderr, NoInput: true}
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
	return reportExit(report.To(render.NewText(os.Stderr, os.Stderr)), d.Close())
}
