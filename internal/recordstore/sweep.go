package recordstore

// This file says which records are kept.

import (
	"slices"
	"time"
)

// The limits of the store. They never cost the record of a running program, nor that of the run which ended last.
const (
	maxRuns = 100
	maxSize = 512 << 20 // for all records together; the runtime folder is in memory
)

// lifetime is how long a record is kept after its run has ended.
const lifetime = 24 * time.Hour

// Sweep removes the records that have expired, have been replaced by a later run, or exceed
// the limits of the store. It skips what it cannot read or remove, and the next call tries again.
func Sweep() {
	entries, _ := readEntries()
	kept := keptEntries(entries)
	for _, e := range entries {
		if !slices.Contains(kept, e) {
			_ = e.remove()
		}
	}
}

// Supersede stands in for [Begin] if a run keeps no record. It removes the records of that program's
// runs that have ended, because the latest of them would otherwise pass for the program's last run.
func Supersede(config Config) {
	entries, _ := readEntries()
	program := config.programID()
	for _, e := range entries {
		if e.running || e.Program != program {
			continue
		}
		if err := e.remove(); err != nil {
			_ = e.forget() // what remains will expire
		}
	}
}

// keptEntries returns the entries that [Sweep] leaves. They must be in the order of [List], and stay in it.
func keptEntries(entries []*entry) (kept []*entry) {
	var size int64
	anyEnded := false
	for _, e := range entries {
		if !e.running {
			if time.Since(e.lastAlive) > lifetime || slices.ContainsFunc(kept, e.isReplacedBy) {
				continue
			}
			if anyEnded && (len(kept) >= maxRuns || size+e.size > maxSize) {
				break
			}
			anyEnded = anyEnded || e.Program != ""
		}
		kept = append(kept, e)
		size += e.size
	}
	return kept
}

// isReplacedBy reports whether the run of e, which has ended, is no longer the last run of its program.
// The other entry precedes e in the order of [List]. While a long run goes on, it does not replace
// a short run that has ended meanwhile, because the user may well be asking about the short one.
func (e *entry) isReplacedBy(other *entry) bool {
	if e.Program == "" || e.Program != other.Program {
		return false
	}
	return !other.running || !other.Started.Before(e.lastAlive)
}
