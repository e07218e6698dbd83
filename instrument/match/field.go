package match

import (
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// setField describes the field in which the probe of the site s has found the text.
func (m *Match) setField(s *site.Site, hit Hit) {
	m.Field = fieldPath(s, hit.Field)
	m.Type = string(site.String)
	if hit.Clues&agent.InBytes != 0 {
		m.Type = string(site.Bytes)
	}
}

// fieldPath returns the whole path of a field, given its path within the value of a site.
func fieldPath(s *site.Site, within string) string {
	root, isAddress := strings.CutPrefix(s.Expr, "&")
	switch {
	case s.Variable != "":
		root = s.Variable
	case strings.HasPrefix(root, "*"):
		root = "(" + root + ")"
	}
	if within == "" && !isAddress {
		return "*" + root
	}
	return root + strings.ToValidUTF8(within, "\uFFFD")
}
