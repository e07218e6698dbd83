package mcp

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
)

type sendArgs struct {
	URL     string            `json:"url,omitempty" jsonschema:"A path such as /cart?id=7, or a URL on localhost with one of the program's ports"`
	Method  string            `json:"method,omitempty" jsonschema:"Default: GET, or POST with a body"`
	Headers map[string]string `json:"headers,omitempty" jsonschema:"Cookies are kept by themselves"`
	Body    string            `json:"body,omitempty"`
	Raw     bool              `json:"raw,omitempty" jsonschema:"Show HTML as it is, and not only its text"`
	Keys    []string          `json:"keys,omitempty" jsonschema:"In place of url: texts to type in turn, or the keys enter, tab, esc, up, down, left, right, backspace, ctrl+c and the like"`
	programArg
}

func (c *call) send(ctx context.Context, args sendArgs) error {
	if (args.URL == "") == (len(args.Keys) == 0) {
		return misuse("Give either url or keys.")
	}
	p, err := c.choose(ctx, args.Name)
	switch {
	case err != nil:
		return err
	case !p.isAlive():
		return misusef("%s has ended. Call start to run it again.", p.name)
	case p.isBuilding():
		return misusef("%s. Call wait.", p.describeBuild())
	case p.State().Status == api.Paused:
		return misusef("%s is paused, and cannot answer. Call continue first.", p.name)
	case args.URL == "":
		return c.typeKeys(ctx, p, args.Keys)
	}
	c.remember(append(slices.Collect(maps.Values(args.Headers)), args.URL, args.Body)...)
	exchange, err := p.newExchange(args)
	if err != nil {
		return err
	}
	p.exchange.cancel()
	p.exchange, p.ready = exchange, true
	return c.awaitAndReport(ctx, p, waiting{})
}

// maxKeys limits the keys of one call, so that it takes seconds at most.
const maxKeys = 100

// keyInterval parts two keys. A program may take keys that come at once for a paste, or for an escape sequence.
const keyInterval = 100 * time.Millisecond

// typeKeys types at the program's terminal. The keys that follow a match wait in the terminal until the program goes on.
func (c *call) typeKeys(ctx context.Context, p *program, keys []string) error {
	switch {
	case p.host == nil:
		return misusef("Only the user can type into %s.", p.name)
	case !p.hasTerminal():
		return misusef("%s has no terminal. Call start with terminal true, or with input.", p.name)
	case len(keys) > maxKeys:
		return misusef("Give at most %d keys. One text may have many characters.", maxKeys)
	}
	c.remember(keys...)
	p.ready = true
	for i, key := range keys {
		if i > 0 {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(keyInterval):
			}
		}
		if err := p.host.Output.Type(encodeKey(key)); err != nil {
			return err
		}
	}
	return c.awaitAndReport(ctx, p, waiting{until: p.quietAfter()})
}

// encodeKey returns what a terminal sends for the name of a key. Any other text stands for itself.
func encodeKey(key string) string {
	const control = "ctrl+"
	if len(key) == len(control)+1 && key[:len(control)] == control {
		return string(key[len(control)] & 0x1f)
	}
	named := map[string]string{
		"enter": "\r", "tab": "\t", "shift+tab": "\x1b[Z", "esc": "\x1b", "space": " ", "backspace": "\x7f", "delete": "\x1b[3~",
		"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D",
		"home": "\x1b[H", "end": "\x1b[F", "pgup": "\x1b[5~", "pgdown": "\x1b[6~",
	}
	if sequence, ok := named[key]; ok {
		return sequence
	}
	return key
}
