package monkey

// A bucket collects the crashes with one [Crash.ID], of which the report shows one.
//
// A monkey that meets a crash calls claim. If it gets the claim, it tries to reproduce the crash, checks whether
// a refusal by the sandbox has caused it, and ends the claim with keep or drop. The mutex of the findings
// guards a bucket's fields.
type bucket struct {
	crash   *Crash // the crash to report
	count   int    // how many crashes have fallen into the bucket
	claims  int    // how many of them a monkey has tried to reproduce
	claimed bool   // a monkey is trying now
	kept    bool   // one of the crashes is known not to come from a refusal
}

// maxClaims is how many crashes of one bucket are tried, if none of them can be reproduced.
const maxClaims = 3

// needsReproducing reports whether the next crash in the bucket should be claimed.
func (b *bucket) needsReproducing() bool {
	return !b.claimed && !b.crash.Reproduced && b.claims < maxClaims
}

// mayBeDropped reports whether the bucket's only crash is being checked, and may turn out to come from a refusal.
func (b *bucket) mayBeDropped() bool {
	return b.claimed && !b.kept && len(b.crash.refusalHistory.all()) > 0
}

// claim counts a crash in its bucket. It reports whether the caller is to examine the crash,
// in which case the caller must then call keep or drop.
func (f *findings) claim(crash *Crash) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	b := f.buckets[crash.ID]
	// Dropping a bucket would lose this crash with it, so wait for that decision.
	for b != nil && b.mayBeDropped() {
		f.released.Wait()
		b = f.buckets[crash.ID]
	}
	if f.refusalEvidence.uncounted.has(uncountedKey(crash)) {
		return false
	}
	if b == nil {
		b = &bucket{crash: crash}
		f.buckets[crash.ID] = b
		f.discoveries++
	}
	b.count++
	if !b.needsReproducing() {
		return false
	}
	b.claimed = true
	b.claims++
	return true
}

// keep ends a claim, and makes crash the one that the report shows for its bucket.
func (f *findings) keep(crash *Crash) {
	f.mu.Lock()
	defer f.mu.Unlock()
	crash.Refusals = crash.refusalHistory.latest()
	b := f.buckets[crash.ID]
	b.crash = crash
	b.claimed = false
	b.kept = true
	f.released.Broadcast()
}

// drop undoes a claim, for a crash that is not to be counted.
// From then on, claim ignores each crash with the same [uncountedKey].
func (f *findings) drop(crash *Crash) {
	f.mu.Lock()
	defer f.mu.Unlock()
	b := f.buckets[crash.ID]
	b.count--
	b.claims--
	b.claimed = false
	if !b.kept {
		delete(f.buckets, crash.ID)
	}
	f.refusalEvidence.uncounted.add(uncountedKey(crash))
	f.released.Broadcast()
}

// needsReproducing reports whether the crash's bucket has not been reproduced, and another try is left.
func (f *findings) needsReproducing(crash *Crash) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	b := f.buckets[crash.ID]
	return b != nil && b.needsReproducing()
}
