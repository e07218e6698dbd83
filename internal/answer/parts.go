package answer

// This file answers from a record that has several parts, as that of a command which has been rebuilt. See [recordfile.Parts].

import (
	"encoding/hex"

	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// A sighting says how well some hits show that the program had a text. A greater value is better.
type sighting int

const (
	notSeen    sighting = iota
	seenInside          // the text was made or read
	seenLeaving
)

func (ix *index) sightingOf(hits []hit) sighting {
	switch result := ix.answer(hits); {
	case !result.Found():
		return notSeen
	case result.Output == nil:
		return seenInside
	}
	return seenLeaving
}

// findInParts looks for a text in some parts of a record, the latest first. The first part is indexed already.
// It returns the hits in the first part that has the best sighting. A near text is looked for only in the latest.
func findInParts(latest *index, earlier []recordfile.Part, text string) (*index, []hit) {
	best, bestHits := latest, latest.findExact(text)
	bestSighting := notSeen
	if len(earlier) > 0 {
		bestSighting = best.sightingOf(bestHits)
	}
	for _, part := range earlier {
		if bestSighting == seenLeaving {
			break
		}
		r, err := recordfile.Read(part.Path)
		if err != nil {
			continue // A new part has just taken its place.
		}
		ix := newIndex(r)
		hits := ix.findExact(text)
		if found := ix.sightingOf(hits); found > bestSighting {
			best, bestHits, bestSighting = ix, hits, found
		}
	}
	if len(bestHits) == 0 {
		bestHits = latest.findNear(text)
	}
	return best, bestHits
}

// checksumOf returns the value of [Pause.Checksum] for a file.
func (ix *index) checksumOf(path string) string {
	if len(ix.Parts) == 0 {
		return ""
	}
	for _, program := range ix.Programs() {
		for _, p := range program.Table.Packages() {
			for _, file := range p.Files {
				if file.Path == path {
					return hex.EncodeToString(file.Sum[:])
				}
			}
		}
	}
	return ""
}
