package sandbox

import (
	"slices"

	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// PretendWrites has the writes that are refused in this run seem to succeed (see pretend.go). A failure
// that comes all the same, and in the same way, is not the result of their errors.
func (b *Box) PretendWrites() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.run.pretend = true
}

// refuse records a refusal. The lock is held.
func (b *Box) refuse(r permit.Refusal) {
	const mostKept = 1 << 16 // beyond that the last one is replaced, which bounds the memory that a loop can take
	if len(b.run.refusals) == mostKept {
		b.run.refusals = b.run.refusals[:mostKept-1]
		b.run.dropped++
	}
	b.run.refusals = append(b.run.refusals, r)
	b.sandbox.noteRefusal(r)
}

// Refusals returns the distinct refusals of this run, in order. Each is recorded before the program learns of it.
func (b *Box) Refusals() []permit.Refusal { return b.RefusalsSince(0) }

// RefusalCount returns how many calls have been refused in this run.
func (b *Box) RefusalCount() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.run.refusals) + b.run.dropped
}

// RefusalsSince returns the distinct refusals since [Box.RefusalCount] has returned count.
func (b *Box) RefusalsSince(count int) (distinct []permit.Refusal) {
	b.mu.Lock()
	defer b.mu.Unlock()
	all := b.run.refusals
	if count >= len(all)+b.run.dropped {
		return nil
	}
	seen := make(map[permit.Refusal]bool)
	for _, r := range all[min(count, len(all)-1):] {
		if !seen[r] {
			seen[r] = true
			distinct = append(distinct, r)
		}
	}
	return distinct
}

// OnlyWrites reports whether [Box.PretendWrites] can stand in for all of some refusals.
func OnlyWrites(refusals []permit.Refusal) bool {
	return !slices.ContainsFunc(refusals, func(r permit.Refusal) bool { return r.Kind != permit.Write })
}

var number = lazy.Regexp(`0x[0-9a-f]+|\d+`)

// MaskNumbers returns a program's text without the times, addresses and temporary names that differ between equal runs.
func MaskNumbers(text string) string { return number().ReplaceAllString(text, "0") }
