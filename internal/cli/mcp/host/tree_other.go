//go:build !linux && !windows

package host

import "context"

// supervise runs the daemon in this process, because no process can inherit orphans on this system.
func supervise(ctx context.Context) error { return serve(ctx) }
