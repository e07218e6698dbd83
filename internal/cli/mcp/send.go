package mcp

import (
	"context"
	"maps"
	"slices"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/cli/mcp/host"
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
	if !p.ready && host.KnowsListeners && len(p.listeners()) == 0 {
		// The program is starting up, as after find has resumed it there.
		if _, err := c.await(ctx, p, waiting{limit: new(defaultWait)}); err != nil {
			return err
		}
		if p.State().Status != api.Running {
			c.say("The request has not been sent.")
			c.report(ctx, p, false)
			return nil
		}
	}
	c.remember(append(slices.Collect(maps.Values(args.Headers)), args.URL, args.Body)...)
	exchange, err := p.newExchange(args)
	if err != nil {
		return err
	}
	c.addExchange(p, exchange)
	p.ready = true
	return c.awaitAndReport(ctx, p, waiting{})
}
