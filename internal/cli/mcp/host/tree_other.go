//go:build !linux

package host

import (
	"context"
	"net/netip"
)

// supervise runs the daemon in this process, because no process can inherit orphans on this system.
func supervise(ctx context.Context) error { return serve(ctx) }

// KnowsListeners says whether [Listeners] works on this system.
const KnowsListeners = false

// Listeners returns nil, because this system does not tell on which addresses a process listens.
func Listeners(_, _ int) []netip.AddrPort { return nil }
