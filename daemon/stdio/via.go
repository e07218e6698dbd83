package stdio

// This file attaches to a program in a container or on another machine.

import (
	"context"
	"errors"

	"github.com/gorilla/websocket"

	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/daemon/internal/adapter"
	"github.com/rtsearch/rtsearch/daemon/relay"
	"github.com/rtsearch/rtsearch/internal/shell"
)

// ViaFields holds the fields that lead to another machine.
type ViaFields struct {
	Via            commandLine `json:"via"`
	SubstitutePath []struct {
		From string `json:"from"` // the local folder, as for Delve
		To   string `json:"to"`
	} `json:"substitutePath"`
}

// A commandLine holds the words of a command. In JSON, one string may stand for them, in which quotes group words.
type commandLine []string

func (*commandLine) DescribeJSON() string { return "a string or a list of strings" }

func (l *commandLine) UnmarshalJSON(data []byte) (err error) {
	var words stringList
	if err := words.UnmarshalJSON(data); err != nil {
		return err
	}
	*l = commandLine(words)
	if data[0] == '"' && len(words) == 1 {
		*l, err = shell.Split(words[0])
	}
	return err
}

// relayConfig returns the configuration that the fields stand for, or nil if they name no command.
func (f *ViaFields) relayConfig(t *target) (*relay.Config, error) {
	if len(f.Via) == 0 {
		return nil, nil
	}
	if !t.join {
		return nil, errors.New(`"via" starts no program; start it there with 'rtsearch exec', and attach with no "processId"`)
	}
	config := &relay.Config{Command: f.Via, Dir: t.Dir}
	for _, rule := range f.SubstitutePath {
		if rule.To == "" {
			return nil, errors.New(`each element of "substitutePath" needs "from", a folder here, and "to", a folder there`)
		}
		config.Rules = append(config.Rules, relay.Rule{Remote: rule.To, Local: rule.From})
	}
	return config, nil
}

// dialProxy starts a proxy in this process, and connects to it. Terminal commands can use the proxy too.
func (b *bridge) dialProxy(ctx context.Context, t *target) (_ *websocket.Conn, err error) {
	config := *t.via
	config.Waiting = func(said string) {
		b.sendEvent("output", adapter.Warning("waiting for "+config.Command[0]+", which says: "+said))
	}
	proxy, err := relay.Listen(ctx, config, t.Name)
	if err != nil {
		return nil, err
	}
	_ = proxy.Register() // The editor does not need the registry.
	ws, err := client.Dialer{}.DialDAP(ctx, proxy.Endpoint)
	if err != nil {
		_ = proxy.Close()
		return nil, err
	}
	b.proxy = proxy
	return ws, nil
}
