package match

import (
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/query"
)

const (
	maxWhole = 1024 // a longer value is cut to a window
	margin   = 200  // how much of it stays on each side of the text
)

func (m *Match) setValue(q *query.Compiled, hit Hit) {
	seam := min(max(hit.Seam-hit.Offset, 0), len(hit.Window))
	m.Value, m.Length = hit.Window, hit.Length
	m.Start, m.End = locate(q, hit, seam)
	m.Offset = hit.Offset + m.Start
	if hit.Hook != 0 {
		// Of the earlier pieces, only the line where the text starts has a part in it.
		from, dropped := seam, hit.Seam
		if m.Start < seam {
			from = strings.LastIndexByte(m.Value[:m.Start], '\n') + 1
			if dropped = hit.Offset + from; from == 0 {
				dropped = 0
			}
		}
		m.Value, m.Start, m.End = m.Value[from:], m.Start-from, m.End-from
		m.Offset, m.Length = m.Offset-dropped, m.Length-dropped
	}
	if m.Length > maxWhole {
		m.End = min(m.End, m.Start+query.MaxText)
		from, to := runeStart(m.Value, m.Start-margin), runeStart(m.Value, m.End+margin)
		m.Value, m.Start, m.End = m.Value[from:to], m.Start-from, m.End-from
	}
	if m.Value = strings.Clone(m.Value); !utf8.ValidString(m.Value) {
		m.Bytes = []byte(m.Value)
	}
}

// locate returns the bounds in a hit's window of a match that ends past the seam.
func locate(q *query.Compiled, hit Hit, seam int) (start, end int) {
	if start, end, found := q.Locate(hit.Window[seam:]); found {
		return seam + start, seam + end
	}
	for from := max(0, seam-q.Reach()); from < seam; from += start + 1 {
		var found bool
		if start, end, found = q.Locate(hit.Window[from:]); !found {
			break
		} else if from+end > seam {
			return from + start, from + end
		}
	}
	// It starts before the window.
	end = min(max(hit.End-hit.Offset, 0), len(hit.Window))
	return max(0, end-query.MaxText), end
}

// runeStart returns the nearest offset in s, up to i, that splits no rune.
func runeStart(s string, i int) int {
	i = min(max(i, 0), len(s))
	for back := 1; back < utf8.UTFMax && 0 < i && i < len(s) && !utf8.RuneStart(s[i]); back++ {
		i--
	}
	return i
}
