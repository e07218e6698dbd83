package matcher

import "github.com/rtsearch/rtsearch/agent/rt"

// The checksums of a memo tell which parts of its text have changed. Computing them again
// is quicker than a scan, and shows whether a call out of scope has really written to the text.
type checksums struct {
	whole   extent // the text, which is divided into numParts parts of about equal length
	sums    [numParts]uintptr
	invalid uint64 // a bit for each part that code in scope has written to since its checksum was taken
}

const numParts = 8

// part returns the memory that the i'th checksum covers.
func (c *checksums) part(i int) extent {
	size := c.whole.to - c.whole.from
	at := func(i int) uintptr { return c.whole.from + size/numParts*uintptr(i) }
	if i == numParts-1 {
		return extent{at(i), c.whole.to}
	}
	return extent{at(i), at(i + 1)}
}

// checksumsOf computes the checksums of all parts of s.
func checksumsOf(s string) (c checksums) {
	c.whole = extentOf(s)
	for i := range c.sums {
		c.sums[i] = rt.Checksum(c.part(i).in(s))
	}
	return c
}

// invalidate gives up the checksums of the parts that a logged write has touched.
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

// A comparison is the result of comparing a text with its checksums.
type comparison int

const (
	unknown   comparison = iota // no part of the text has a valid checksum
	unchanged                   // all the valid checksums fit
	changed                     // some valid checksum does not fit
)

// compare renews m's checksums, and scans each part of s again that the old checksums do not show to be unchanged.
func (m *memo) compare(q *CompiledQuery, s string) (result comparison) {
	old := m.checksums
	text := extentOf(s)
	m.checksums = checksumsOf(s) // before the scans, so that a write during them is seen next time
	m.restrict(old.whole.intersect(text))
	for i, sum := range old.sums {
		part := old.part(i)
		if text.covers(part) && old.invalid>>i&1 == 0 {
			current := m.checksums.sums[i]
			if old.whole != text {
				current = rt.Checksum(part.in(s))
			}
			if current == sum {
				result = max(result, unchanged)
				continue
			}
			result = changed
		}
		m.revise(q, s, part)
	}
	return result
}
