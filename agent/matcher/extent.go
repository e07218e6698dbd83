package matcher

import "github.com/rtsearch/rtsearch/agent/rt"

// An extent is the half-open range of addresses [from, to). It is empty unless from is less than to.
type extent struct{ from, to uintptr }

// extentOf returns the memory that the bytes of s occupy.
func extentOf(s string) extent { return extent{rt.Address(s), rt.Address(s) + uintptr(len(s))} }

func (e extent) len() int { return int(max(e.from, e.to) - e.from) }

func (e extent) covers(inner extent) bool { return e.from <= inner.from && inner.to <= e.to }

func (e extent) overlaps(other extent) bool { return e.intersect(other).len() > 0 }

func (e extent) intersect(other extent) extent {
	return extent{max(e.from, other.from), min(e.to, other.to)}
}

// in returns the substring of s that occupies e, which must lie within s.
func (e extent) in(s string) string { return s[e.from-rt.Address(s):][:e.len()] }
