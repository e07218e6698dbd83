package mcp

import "context"

func (c *call) stop(ctx context.Context, args programArg) error {
	if args.Name == "" && len(c.programs) == 0 {
		c.pending = nil
		c.say("No program of yours is running.")
		return nil
	}
	p, err := c.choose(ctx, args.Name)
	if err != nil {
		return err
	}
	c.pending = nil
	c.drop(p)
	if p.host == nil {
		c.say("Left %s, which is the user's and goes on.", p.name)
	} else {
		c.say("%s has been stopped.", p.name)
	}
	return nil
}

// drop ends or leaves a program, and removes it from the list.
func (c *call) drop(p *program) {
	c.forget(p)
	p.close()
	p.writeLeftovers(c.data)
}
