package match

import (
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/query"
)

const (
	maxWhole = 1024 // a value with more bytes than this is cut down to a window around the text
	margin   = 200  // how many bytes that window has on each side of the text
)

// setValue sets the fields of m that describe the value, and where the text is in the value.
func (m *Match) setValue(q *query.Compiled, hit Hit) {
	seam := min(max(hit.Seam-hit.Offset, 0), len(hit.Window)) // as an offset in the window
	m.Value = hit.Window
	m.Length = hit.Length
	m.Start, m.End = findText(q, hit, seam)
	m.Offset = hit.Offset + m.Start

	if hit.Hook != 0 {
		m.dropEarlierPieces(hit, seam)
	}
	if m.Length > maxWhole {
		m.End = min(m.End, m.Start+query.MaxText) // a pattern can match any length
		m.narrow(runeStart(m.Value, m.Start-margin), runeStart(m.Value, m.End+margin))
	}
	m.Value = strings.Clone(m.Value) // so that m does not keep the whole window in memory
	if !utf8.ValidString(m.Value) {
		m.Bytes = []byte(m.Value)
	}
}

// dropEarlierPieces removes from the value what the earlier calls on a stream have read or written, which ends at
// the offset seam in the window. If the text starts in those earlier pieces, the line in which it starts stays.
func (m *Match) dropEarlierPieces(hit Hit, seam int) {
	from := seam        // in the window
	dropped := hit.Seam // from the whole value
	if m.Start < seam {
		from = strings.LastIndexByte(m.Value[:m.Start], '\n') + 1
		dropped = hit.Offset + from
		if from == 0 {
			dropped = 0 // the line may start before the window
		}
	}
	m.narrow(from, len(m.Value))
	m.Offset -= dropped
	m.Length -= dropped
}

// narrow cuts Value down to Value[from:to], which must include the text.
func (m *Match) narrow(from, to int) {
	m.Value = m.Value[from:to]
	m.Start -= from
	m.End -= from
}

// findText returns the bounds, in a hit's window, of a text that matches
// and ends past the offset seam. The agent reports only where a text ends.
func findText(q *query.Compiled, hit Hit, seam int) (start, end int) {
	if start, end, found := q.Locate(hit.Window[seam:]); found {
		return seam + start, seam + end
	}
	// Look for a text that straddles the seam, and skip the texts that lie before it.
	for from := max(0, seam-q.Reach()); from < seam; {
		start, end, found := q.Locate(hit.Window[from:])
		if !found {
			break
		}
		if from+end > seam {
			return from + start, from + end
		}
		from += start + 1
	}
	// The text starts before the window, so only its end is known.
	end = min(max(hit.End-hit.Offset, 0), len(hit.Window))
	return max(0, end-query.MaxText), end
}

// runeStart limits the offset i to the bounds of s, and then moves it back to the start
// of the rune that it is in.
func runeStart(s string, i int) int {
	i = min(max(i, 0), len(s))
	for back := 1; back < utf8.UTFMax && 0 < i && i < len(s) && !utf8.RuneStart(s[i]); back++ {
		i--
	}
	return i
}
