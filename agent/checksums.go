package agent

// Checksums tell which parts of a text have changed. To make them again is quicker than a scan,
// and shows whether a call has really written to the text.
type checksums struct {
	whole   extent
	sums    [numParts]uintptr
	invalid uint64 // a bit for each part that the scope itself has written to since
}

const numParts = 8

func (c *checksums) part(i int) extent {
	size := c.whole.to - c.whole.from
	at := func(i int) uintptr { return c.whole.from + size/numParts*uintptr(i) }
	if i == numParts-1 {
		return extent{at(i), c.whole.to}
	}
	return extent{at(i), at(i + 1)}
}

func checksumsOf(s string) (c checksums) {
	c.whole = extentOf(s)
	for i := range c.sums {
		c.sums[i] = checksum(c.part(i).in(s))
	}
	return c
}

// invalidate gives up the checksums of the parts that a known write has touched.
func (c *checksums) invalidate(written extent) {
	if !written.overlaps(c.whole) {
		return
	}
	for i := range numParts {
		if written.overlaps(c.part(i)) {
			c.invalid |= 1 << i
		}
	}
}

// A comparison is what the checksums say of a text.
type comparison int

const (
	unknown   comparison = iota // there is no valid checksum of any part of it
	unchanged                   // all the valid checksums fit
	changed
)

// compare scans the parts of s again that no checksum shows to be unchanged, and renews the checksums.
func (m *memo) compare(s string) (result comparison) {
	old, text := m.checksums, extentOf(s)
	m.checksums = checksumsOf(s) // before the scans, so that a write during them is seen next time
	m.restrict(old.whole.intersect(text))
	for i, sum := range old.sums {
		part := old.part(i)
		if text.covers(part) && old.invalid>>i&1 == 0 {
			current := m.checksums.sums[i]
			if old.whole != text {
				current = checksum(part.in(s))
			}
			if current == sum {
				result = max(result, unchanged)
				continue
			}
			result = changed
		}
		m.revise(s, part)
	}
	return result
}
