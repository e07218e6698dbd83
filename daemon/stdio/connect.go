package stdio

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/gorilla/websocket"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/instrument"
)

// editorConfig holds the arguments of "launch" and "attach" that choose a program.
type editorConfig struct {
	Cwd       string
	Daemon    string // the name of one
	ProcessID int

	Program, Exec string
	Args, Scope   []string
	Env           map[string]string
	Tags, LDFlags string
	Test, Race    bool
}

// connect finds or starts a daemon, and gives it the requests so far.
func (b *bridge) connect(ctx context.Context, launch bool, arguments json.RawMessage, requests ...[]byte) (err error) {
	var c editorConfig
	if len(arguments) > 0 {
		if err := json.Unmarshal(arguments, &c); err != nil {
			return fmt.Errorf("bad configuration: %w", err)
		}
	}
	if c.Cwd != "" {
		if err := os.Chdir(c.Cwd); err != nil {
			return err
		}
	}
	if launch || c.ProcessID != 0 {
		if b.own, err = b.start(c); err != nil {
			return err
		}
		b.ws, err = client.Dialer{NetDial: b.own.Dial}.DialDAP(ctx, b.own.Endpoint)
	} else if endpoint, missing := client.LookupShared(".", c.Daemon); missing != nil {
		return missing
	} else {
		b.ws, err = client.Dialer{}.DialDAP(ctx, endpoint)
	}
	for _, data := range requests {
		if err == nil && data != nil {
			err = b.ws.WriteMessage(websocket.TextMessage, data)
		}
	}
	return err
}

func (b *bridge) start(c editorConfig) (*daemon.Daemon, error) {
	for name, value := range c.Env {
		if err := os.Setenv(name, value); err != nil {
			return nil, fmt.Errorf("bad variable %q in env", name)
		}
	}
	for _, category := range []string{"stdout", "stderr"} {
		r, w, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		b.outputs = append(b.outputs, w)
		b.copying.Go(func() { b.copy(category, r) })
	}
	return daemon.Listen(daemon.Config{Name: c.Daemon, Solitary: true, Program: daemon.Program{
		PID: c.ProcessID, Exec: c.Exec, Package: c.Program, Args: c.Args,
		Options: instrument.Options{Scope: c.Scope, Test: c.Test, Tags: c.Tags, LDFlags: c.LDFlags, Race: c.Race},
		Streams: daemon.Streams{NoInput: true, Stdout: b.outputs[len(b.outputs)-2], Stderr: b.outputs[len(b.outputs)-1]},
	}})
}
