package answers

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// A pieceSource is a place or an input that one or more pieces of a text come from.
type pieceSource struct {
	api.Piece        // the first of those pieces
	Label     string // one character, which stands under each of them
}

// labels has the labels of the first sources. Any later ones share the last label.
const labels = "123456789abcdefghijklmnopqrstuvwxyz*"

// numberSources returns the sources of some pieces, in the order of the text.
// It also returns the index of each piece's source, which is -1 if that is not known.
func numberSources(pieces []api.Piece) (sources []pieceSource, indexes []int) {
	for _, piece := range pieces {
		i := slices.IndexFunc(sources, func(s pieceSource) bool {
			return s.File == piece.File && s.Line == piece.Line && s.Source == piece.Source && s.Service == piece.Service
		})
		if i < 0 && (piece.File != "" || piece.Source != "") {
			i = len(sources)
			sources = append(sources, pieceSource{piece, string(labels[min(i, len(labels)-1)])})
		}
		indexes = append(indexes, i)
	}
	return sources, indexes
}

// A stretch is a part of a line of source.
type stretch struct {
	Text   string
	Marked bool // it is a piece of the answer's text
}

// markPieces divides the line of a place into stretches, and marks the pieces of an answer that the line holds.
// The stretches alternate, and neither the first nor the last is marked.
func markPieces(a *api.Answer, place api.Place, line string) (stretches []stretch) {
	for _, piece := range a.Pieces {
		words := strings.TrimSpace(piece.Text)
		before, after, found := strings.Cut(line, words)
		if found && words != "" && piece.File == place.File && piece.Line == place.Line {
			stretches = append(stretches, stretch{before, false}, stretch{words, true})
			line = after
		}
	}
	return append(stretches, stretch{line, false})
}
