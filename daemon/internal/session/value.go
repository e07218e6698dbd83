package session

import (
	"io"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/remote"
	"github.com/rtsearch/rtsearch/instrument/site"
)

const (
	maxWhole  = 1024     // a longer value is cut to a window
	margin    = 200      // how much of it stays on each side of the text
	maxSearch = 32 << 10 // how much is read on each side of the text's end
)

func newMatch(at *site.Site, hit remote.Hit, q *query.Compiled) (*api.Match, error) {
	m := &api.Match{
		File: at.File, Line: at.Line, Column: at.Column, EndLine: at.EndLine, EndColumn: at.EndColumn,
		Expr: at.Expr, Type: "string", Origin: at.Origin,
		Value: at.Value, Length: len(at.Value),
	}
	if !at.Constant {
		m.Offset, m.Length = max(0, hit.End-maxSearch), hit.Value.Len()
		var text strings.Builder
		size := min(m.Length, hit.End+maxSearch) - m.Offset
		if _, err := io.Copy(&text, io.NewSectionReader(hit.Value, int64(m.Offset), int64(size))); err != nil {
			return nil, err
		}
		m.Value = text.String()
	}
	var found bool
	if m.Start, m.End, found = q.Locate(m.Value); !found { // it starts before what was read
		m.End = min(hit.End-m.Offset, len(m.Value))
		m.Start = max(0, m.End-query.MaxText)
	}
	if m.Offset += m.Start; m.Length > maxWhole {
		m.End = min(m.End, m.Start+query.MaxText)
		from, to := runeStart(m.Value, m.Start-margin), runeStart(m.Value, m.End+margin)
		m.Value, m.Start, m.End = strings.Clone(m.Value[from:to]), m.Start-from, m.End-from
	}
	if !utf8.ValidString(m.Value) {
		m.Bytes = []byte(m.Value)
	}
	return m, nil
}

// runeStart returns the nearest offset in s, up to i, that splits no rune.
func runeStart(s string, i int) int {
	i = min(max(i, 0), len(s))
	for back := 1; back < utf8.UTFMax && 0 < i && i < len(s) && !utf8.RuneStart(s[i]); back++ {
		i--
	}
	return i
}
