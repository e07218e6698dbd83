package answer

import (
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// The record cannot show which tags of fields a library has read, and many structs have the same keys. So
// one word of a tag counts only where it stands as a key, and the keys around it tell the structs apart.

// trustTag returns the trust in a claim of the tag with index i in a package's list.
func (s *scene) trustTag(o *overlap, tags []site.Site, i int) float64 {
	if o.text.IsPhrase(o.at, o.end()) {
		return unobservedTrust
	}
	if !isKey(s.text, o.from, o.to) {
		return 0
	}
	// Fields that follow each other in a struct do so in its JSON too.
	const reach = 3
	neighbours := 0
	for j := max(0, i-reach); j <= min(len(tags)-1, i+reach); j++ {
		isClose := j != i && tags[j].File == tags[i].File && abs(tags[j].Line-tags[i].Line) <= abs(j-i)+1
		if isClose && s.hasKey(tagName(tags[j].Value)) {
			neighbours++
		}
	}
	return unobservedTrust * (1 + float64(neighbours)/reach)
}

func abs(n int) int { return max(n, -n) }

// tagName returns the name that a tag such as `json:"name,omitempty"` gives its field.
func tagName(tag string) string {
	_, name, _ := strings.Cut(tag, `"`)
	return name[:max(0, strings.IndexAny(name, `",`))]
}

// isKey reports whether some folded bytes are a key, as in JSON, YAML or XML. They may include the key's quotes.
func isKey(t *shown.Text, from, to int) bool {
	const maxClosing = 2 // a quote and a colon
	for from < to && t.ClassAt(to-1) == shown.Punctuation {
		to--
	}
	after := t.Folded[to:min(len(t.Folded), to+maxClosing)]
	return strings.HasPrefix(strings.TrimPrefix(after, `"`), ":") || strings.HasPrefix(after, ">")
}

// hasKey reports whether the scene's text has a name as a key.
func (s *scene) hasKey(name string) bool {
	name = shown.Fold(name, shown.Terminal).Folded
	at := strings.Index(s.text.Folded, name)
	return name != "" && at >= 0 && s.text.IsBoundary(at) && isKey(s.text, at, at+len(name))
}
