package stdio

import (
	"cmp"
	"context"
	"slices"

	"github.com/gorilla/websocket"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/daemon/internal/adapter"
)

// launchOrAttach handles the requests "launch" and "attach".
func (b *bridge) launchOrAttach(ctx context.Context, r request) error {
	config, err := parseConfig(r.Command, r.Arguments)
	if err != nil {
		return err
	}
	t, err := config.resolve(ctx)
	if err != nil {
		return err
	}
	b.warnOf(config)
	return b.connect(ctx, r, config, t)
}

// warnOf tells the user which fields of a configuration have no effect.
func (b *bridge) warnOf(config *editorConfig) {
	for _, warning := range config.warnings() {
		b.sendEvent("output", adapter.Warning(warning))
	}
}

// connect finds or starts the daemon for a target, and starts to relay its messages. It sends the daemon
// the editor's "initialize", then r, and then any breakpoints that an earlier daemon had.
func (b *bridge) connect(ctx context.Context, r request, config *editorConfig, t *target) error {
	dial := b.dialNewDaemon
	switch {
	case t.via != nil:
		dial = b.dialProxy
	case t.join:
		dial = dialRunningDaemon
	}
	ws, err := dial(ctx, t)
	if err != nil {
		return err
	}
	isRestart := b.config != nil
	b.ws, b.config, b.target = ws, config, t
	b.relayDone = make(chan struct{})
	// The daemon's "initialized" must wait until the breakpoints have been sent. If a write fails, so does the relay's read.
	b.writing.Lock()
	defer b.writing.Unlock()
	go b.relay(ws, isRestart)
	for _, pending := range slices.Concat([]request{newRequest(ownSeq, "initialize", b.initialize), r}, b.breakpoints) {
		_ = ws.WriteJSON(pending)
	}
	return nil
}

// dialRunningDaemon connects to a daemon of the module that the target's folder is in.
// The daemon must be shared, which means that no search has started it for its own use.
func dialRunningDaemon(ctx context.Context, t *target) (*websocket.Conn, error) {
	endpoint, err := client.LookupShared(cmp.Or(t.Dir, "."), t.Name)
	if err != nil {
		return nil, err
	}
	return client.Dialer{}.DialDAP(ctx, endpoint)
}

// dialNewDaemon starts a daemon in this process, and connects to it.
func (b *bridge) dialNewDaemon(ctx context.Context, t *target) (_ *websocket.Conn, err error) {
	config := t.Config
	config.Streams.NoInput = true
	config.Streams.Stdout, err = b.openOutput("stdout", t.stdoutTo)
	if err != nil {
		return nil, err
	}
	if t.stderrTo != "" && t.stderrTo == t.stdoutTo {
		config.Streams.Stderr = config.Streams.Stdout
	} else {
		config.Streams.Stderr, err = b.openOutput("stderr", t.stderrTo)
	}
	if err != nil {
		return nil, err
	}
	b.ownDaemon, err = daemon.Listen(config)
	if err != nil {
		return nil, err
	}
	return client.Dialer{NetDial: b.ownDaemon.Dial}.DialDAP(ctx, b.ownDaemon.Endpoint)
}
