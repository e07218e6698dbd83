package console

import (
	"context"
	"os"
)

const keyboardPath = "CONIN$"

// readable cannot wait on Windows, so there the prompt notices ctx only after a key.
func readable(ctx context.Context, _ *os.File) bool { return ctx.Err() == nil }

// A relay is never made on Windows, where the program shares the console.
type relay struct{}

func newRelay() (_ *relay, path string, _ error) { return nil, "", nil }
func (*relay) start(func()) (stop func())        { return func() {} }
func (*relay) close()                            {}

func background() bool { return false }
