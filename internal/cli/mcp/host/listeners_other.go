//go:build !linux

package host

import "net/netip"

// KnowsListeners says whether [Listeners] works on this system.
const KnowsListeners = false

// Listeners returns nil, because this system does not tell on which addresses a process listens.
func Listeners(_, _ int) []netip.AddrPort { return nil }
