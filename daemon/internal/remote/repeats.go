package remote

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// SetRepeats makes the agent count the hits that have one of some fingerprints, and not stop for them.
// The fingerprints must be sorted.
func (a *Agent) SetRepeats(fingerprints []uint64) error {
	ids := make([]site.ID, len(fingerprints))
	for i, fingerprint := range fingerprints {
		ids[i] = site.ID(fingerprint)
	}
	return a.writeState(func(w *stateWriter) { w.setSites(&layout.Repeats.Fingerprints, ids) })
}

// RepeatCount returns how many hits the agent has counted in that way since the program started.
func (a *Agent) RepeatCount() (uint64, error) {
	if a.calledExec {
		return 0, ErrReplaced
	}
	group, unlock := a.debugger.LockTargetGroup()
	defer unlock()
	offset := unsafe.Offsetof(layout.Repeats) + unsafe.Offsetof(layout.Repeats.Count)
	return read[uint64](group.Selected.Memory(), a.stateAddr+uint64(offset))
}
