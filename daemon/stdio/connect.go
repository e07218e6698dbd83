package stdio

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/gorilla/websocket"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/source"
)

// editorConfig holds the arguments of "launch" and "attach" that choose a program. docs/dap.md
// describes them. The daemon reads the other arguments itself.
type editorConfig struct {
	Cwd       string
	Daemon    string // the name of the daemon to join or start
	ProcessID int

	Program packageList // what to build and run
	Exec    string      // a probed binary to run in place of building a package

	Args, Scope   []string
	Env           map[string]string
	Tags, LDFlags string
	Test, Race    bool
	NoRecord      bool
}

// A packageList holds the arguments that make up PACKAGE. In JSON, it is a list of strings or only one string.
type packageList []string

func (l *packageList) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*l = packageList{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(l))
}

// connect finds or starts the daemon for a "launch" or "attach" request, and starts to relay its
// messages. It sends the daemon the editor's "initialize", and then the request itself.
// req is the decoded form of rawRequest, which has the bytes that the editor has sent.
func (b *bridge) connect(ctx context.Context, req request, rawRequest []byte) error {
	var config editorConfig
	if len(req.Arguments) > 0 {
		if err := json.Unmarshal(req.Arguments, &config); err != nil {
			return fmt.Errorf("bad configuration: %w", err)
		}
	}
	var err error
	config.Cwd, err = resolveFolder(config.Cwd)
	if err != nil {
		return err
	}
	var ws *websocket.Conn
	if req.Command == "launch" || config.ProcessID != 0 {
		ws, err = b.dialNewDaemon(ctx, config)
	} else {
		ws, err = dialRunningDaemon(ctx, config)
	}
	if err != nil {
		return err
	}
	for _, pending := range [][]byte{b.initialize, rawRequest} {
		if pending == nil {
			continue
		}
		if err := ws.WriteMessage(websocket.TextMessage, pending); err != nil {
			ws.Close()
			return err
		}
	}
	b.ws = ws
	b.relayDone = make(chan struct{})
	go b.relay()
	return nil
}

// resolveFolder returns the folder in which to build and run the program, given the configuration's "cwd".
// The result is absolute and has no symbolic links, because that is the path that a process finds for its
// folder after it has changed to dir.
//
// If dir is empty or is the current folder, the result is "". The go command and the program
// then inherit this process's folder and its PWD, which may name the folder through a symbolic link.
func resolveFolder(dir string) (string, error) {
	if dir == "" || source.Same(dir, ".") {
		return "", nil
	}
	dir, err := environ.WorkingFolder(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// dialRunningDaemon connects to a daemon of the module that the configuration's folder is in.
// The daemon must be shared, which means that no search has started it for its own use.
func dialRunningDaemon(ctx context.Context, config editorConfig) (*websocket.Conn, error) {
	endpoint, err := client.LookupShared(cmp.Or(config.Cwd, "."), config.Daemon)
	if err != nil {
		return nil, err
	}
	return client.Dialer{}.DialDAP(ctx, endpoint)
}

// dialNewDaemon starts a daemon in this process, and connects to it.
func (b *bridge) dialNewDaemon(ctx context.Context, config editorConfig) (*websocket.Conn, error) {
	// The variables are added to this process's environment, for which nil stands.
	env, err := environ.WithMap(nil, config.Env)
	if err != nil {
		return nil, err
	}
	stdout, err := b.newOutputPipe("stdout")
	if err != nil {
		return nil, err
	}
	stderr, err := b.newOutputPipe("stderr")
	if err != nil {
		return nil, err
	}
	program := daemon.Program{
		PID:      config.ProcessID,
		Exec:     environ.PathIn(config.Cwd, config.Exec),
		Packages: config.Program,
		Args:     config.Args,
		Dir:      config.Cwd,
		Env:      env,
		Streams:  daemon.Streams{NoInput: true, Stdout: stdout, Stderr: stderr},
		Options: instrument.Options{
			Dir:     config.Cwd,
			Env:     env,
			Scope:   config.Scope,
			Test:    config.Test,
			Tags:    config.Tags,
			LDFlags: config.LDFlags,
			Race:    config.Race,
		},
	}
	b.ownDaemon, err = daemon.Listen(daemon.Config{
		Program:            program,
		Name:               config.Daemon,
		AllowInProcessOnly: true,
		NoRecord:           config.NoRecord,
	})
	if err != nil {
		return nil, err
	}
	return client.Dialer{NetDial: b.ownDaemon.Dial}.DialDAP(ctx, b.ownDaemon.Endpoint)
}
