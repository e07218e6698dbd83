package sandbox

// This file keeps the lists of refused calls: a full list for each run, and a short list for the whole sandbox.

import (
	"maps"
	"slices"

	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// maxRunRefusals bounds the memory that a loop of refused calls can take.
// When a run has that many refusals, each further refusal replaces the last.
const maxRunRefusals = 1 << 16

// These bound the refusals that [Sandbox.Refusals] lists. One call of
// os.RemoveAll can cause thousands with the same flag, which must not hide the others.
const (
	maxListedRefusals        = 40
	maxListedRefusalsPerFlag = 5
)

// recordRefusal adds a refusal to the lists of the run and of the sandbox. The caller holds b.mu.
func (b *Box) recordRefusal(r permit.Refusal) {
	if len(b.run.refusals) == maxRunRefusals {
		b.run.refusals = b.run.refusals[:maxRunRefusals-1]
		b.run.droppedRefusals++
	}
	b.run.refusals = append(b.run.refusals, r)
	b.sandbox.recordRefusal(r)
}

// Refusals returns the distinct refusals of the current run, in the order of their first occurrence.
// Each refusal is recorded before the program learns of it.
func (b *Box) Refusals() []permit.Refusal { return b.RefusalsSince(0) }

// RefusalCount returns how many calls have been refused in the current run.
func (b *Box) RefusalCount() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.run.refusals) + b.run.droppedRefusals
}

// RefusalsSince is like [Box.Refusals], for the calls that were refused after [Box.RefusalCount] returned count.
func (b *Box) RefusalsSince(count int) (distinct []permit.Refusal) {
	b.mu.Lock()
	defer b.mu.Unlock()
	all := b.run.refusals
	if count >= len(all)+b.run.droppedRefusals {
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

// recordRefusal adds a refusal to the sandbox's list, if it is new and the list has room for it.
func (s *Sandbox) recordRefusal(r permit.Refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	hasRoom := len(s.refusals) < maxListedRefusals && s.refusalsPerFlag[r.Flag] < maxListedRefusalsPerFlag
	if hasRoom && !s.refusals[r] {
		s.refusals[r] = true
		s.refusalsPerFlag[r.Flag]++
	}
}

// Refusals returns the first few distinct refusals of all runs in all boxes, sorted for a report.
func (s *Sandbox) Refusals() []permit.Refusal {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Keys(s.refusals), permit.Compare)
}

// OnlyWrites reports whether all the refusals are of writes, so that [Box.PretendWrites] can hide them all.
func OnlyWrites(refusals []permit.Refusal) bool {
	return !slices.ContainsFunc(refusals, func(r permit.Refusal) bool { return r.Kind != permit.Write })
}

var numberPattern = lazy.Regexp(`0x[0-9a-f]+|\d+`)

// MaskNumbers replaces each number in a text with 0. That makes the texts of
// two runs equal if they differ only in times, addresses and temporary names.
func MaskNumbers(text string) string { return numberPattern().ReplaceAllString(text, "0") }
