// This file finds the lines at which a sentinel is born. A sentinel is an error in a package-level variable.

package session

import (
	"regexp"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// sentinelMention returns a pattern for the name of the package-level variable that a line initialises, or nil
// if the line initialises none. Such an error is born where it is returned, and not where it is declared.
func sentinelMention(table *site.Table, at api.Line) *regexp.Regexp {
	var names []string
	for _, variable := range table.Variables(at.File) {
		if variable.Line == at.Line {
			names = append(names, variable.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return regexp.MustCompile(`(^|[^\pL\pN_])(` + strings.Join(names, "|") + `)($|[^\pL\pN_])`)
}
