package answers

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// A pieceSource is a place or an input that one or more pieces of a text come from.
type pieceSource struct {
	api.Piece        // the longest of those pieces
	Label     string // one character, which stands under each of them
}

// labels has the labels of the first sources. Any later ones share the last label.
const labels = "123456789abcdefghijklmnopqrstuvwxyz*"

// numberSources returns the sources of some pieces, in the order of the text.
// It also returns the index of each piece's source, which is -1 if that is not known.
func numberSources(pieces []api.Piece) (sources []pieceSource, indexes []int) {
	for _, piece := range pieces {
		i := slices.IndexFunc(sources, func(s pieceSource) bool {
			return s.File == piece.File && s.Line == piece.Line && s.Source == piece.Source
		})
		switch {
		case i >= 0 && len(piece.Text) > len(sources[i].Text):
			sources[i].Piece = piece
		case i < 0 && (piece.File != "" || piece.Source != ""):
			i = len(sources)
			sources = append(sources, pieceSource{piece, string(labels[min(i, len(labels)-1)])})
		}
		indexes = append(indexes, i)
	}
	return sources, indexes
}

// wordsAt returns the longest part of an answer's text that comes from the answer's own line, or else all of the text.
func wordsAt(a *api.Answer) string {
	words := ""
	for _, piece := range a.Pieces {
		if piece.File == a.File && piece.Line == a.Line && len(piece.Text) > len(words) {
			words = piece.Text
		}
	}
	if words == "" {
		words = a.Value[a.Start:a.End]
	}
	return strings.TrimSpace(words)
}
