package agent

// An extent is a range of addresses. It is empty unless from is less than to.
type extent struct{ from, to uintptr }

func extentOf(s string) extent { return extent{address(s), address(s) + uintptr(len(s))} }

func (e extent) len() int { return int(max(e.from, e.to) - e.from) }

func (e extent) covers(inner extent) bool { return e.from <= inner.from && inner.to <= e.to }

func (e extent) overlaps(other extent) bool { return e.intersect(other).len() > 0 }

func (e extent) intersect(other extent) extent {
	return extent{max(e.from, other.from), min(e.to, other.to)}
}

// in returns the bytes of e, which must lie within s.
func (e extent) in(s string) string { return s[e.from-address(s):][:e.len()] }
