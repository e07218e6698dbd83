package answer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// A file of translations often has the same words on several lines, under different keys, and the
// files of several languages may have them too. This file tells which of them the program has looked up.

// preferByKey strengthens the claims of data files whose line has a key that the program has just used,
// and those whose file also has the other texts that the program has just shown.
func (s *scene) preferByKey(claims []*claim) {
	const maxCompared = 64
	slices.SortStableFunc(claims, func(a, b *claim) int { return cmp.Compare(b.strength, a.strength) })
	claims = claims[:min(len(claims), maxCompared)]
	if len(claims) == 0 {
		return
	}
	keys, values := s.recentTexts()
	shares := make(map[*passage]float64)
	for _, c := range claims {
		key := keyBefore(c.passage.raw, c.text.Offset(c.at))
		// The most recent text comes first, and is the likeliest to be the key.
		if i := slices.IndexFunc(keys, func(text string) bool { return namesKey(text, key) }); i >= 0 {
			c.strength *= 2 + 1/float64(1+i)
			c.keyed = true
		}
		if _, ok := shares[c.passage]; !ok {
			shares[c.passage] = shareFound(values, c.passage.raw)
		}
		c.strength *= 1 + shares[c.passage]/2
	}
}

// recentTexts returns what the scene's goroutine has handled last, the latest first. The keys are
// constants and the sources of template actions. The values are the texts that it has made.
func (s *scene) recentTexts() (keys, values []string) {
	const maxEntries, maxKeys, maxValues = 4096, 256, 24
	end, _ := slices.BinarySearchFunc(s.Entries, s.moment.Sequence+1, func(e entry, n uint64) int { return cmp.Compare(e.Sequence, n) })
	for _, e := range s.hit.entries() {
		if e.Kind == record.TemplateAction {
			keys = append(keys, s.actionSource(e))
		}
	}
	for i := end - 1; i >= max(0, end-maxEntries) && len(keys) < maxKeys; i-- {
		e := &s.Entries[i]
		switch {
		case !e.SameGoroutine(s.moment):
		case e.Kind == record.Constants:
			for n := range min(e.Detail, maxKeys) {
				if c := s.Program(e).Table.Site(site.ID(e.ID + n)); c != nil {
					keys = append(keys, c.Value)
				}
			}
		case (e.Kind == record.Value || e.Kind == record.TemplateAction) && len(values) < maxValues && len(e.Text) > 3:
			values = append(values, e.Text)
		}
	}
	return keys, values
}

// keyPattern matches the start of a line that has a key, as in JSON, YAML, TOML and properties.
var keyPattern = lazy.Regexp(`^\s*["']?([\w.\-/]{2,})["']?\s*[:=]|^\s*\[([\w.\-]+)\]`)

// pluralForms are the keys under which a translation has its forms. The key that the program uses is further up.
var pluralForms = []string{"zero", "one", "two", "few", "many", "other", "translation", "message"}

// keyBefore returns the key that the text at an offset of a file stands under, or "".
func keyBefore(text string, offset int) string {
	const maxLines, maxKeyLine = 6, 256
	for range maxLines {
		start, end := lineAround(text, offset)
		if m := keyPattern().FindStringSubmatch(text[start:min(end, start+maxKeyLine)]); m != nil && !slices.Contains(pluralForms, m[1]) {
			return m[1] + m[2]
		}
		if start == 0 {
			break
		}
		offset = start - 1
	}
	return ""
}

// namesKey reports whether a constant or an action's source has a key, perhaps as the last part of a dotted path.
func namesKey(text, key string) bool {
	if key == "" {
		return false
	}
	return text == key || strings.HasSuffix(text, "."+key) || strings.Contains(text, `"`+key+`"`) || strings.Contains(text, "."+key+`"`)
}

// shareFound returns the share of some values that a file has.
func shareFound(values []string, file string) float64 {
	found := 0
	for _, value := range values {
		if strings.Contains(file, value) {
			found++
		}
	}
	return float64(found) / float64(max(1, len(values)))
}
