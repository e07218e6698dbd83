package mcp

import (
	"context"
	"time"
)

// This file has the form of send that types at a program's terminal.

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
