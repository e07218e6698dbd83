package source

import (
	"strconv"

	"github.com/rtsearch/rtsearch/internal/lazy"
)

// fileAndLine captures FILE and LINE in FILE:LINE, and in FILE:LINE:COLUMN: as a match shows it.
var fileAndLine = lazy.Regexp(`^(.+?):(\d{1,9})(:\d+)?:?$`)

// CutLine splits the name of a line, FILE:LINE, and reports whether the text has that form.
func CutLine(text string) (file string, line int, ok bool) {
	parts := fileAndLine().FindStringSubmatch(text)
	if parts == nil {
		return "", 0, false
	}
	line, _ = strconv.Atoi(parts[2]) // nine digits always fit
	return parts[1], line, true
}
