//go:build darwin || debugserver

package debugger

import "github.com/rtsearch/rtsearch/internal/debugserver"

// Check returns an error if Apple's debugserver, which Delve needs here, is missing or may not run.
func Check() error { return debugserver.Check() }
