package cli

import (
	"fmt"
	"os"
	"regexp"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// timeOfDay finds a time such as a log puts before each line.
var timeOfDay = regexp.MustCompile(`(?:^|[^\d:])((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:$|[^\d:])`)

// noteTimeOfDay tells the user if a pasted text has a time in it. A server never shows such
// a line again, so the search would wait for ever, and would never come to say why it has failed.
func noteTimeOfDay(q *api.Query) {
	if found := timeOfDay.FindStringSubmatch(q.Exact()); found != nil && !q.Regexp {
		fmt.Fprintf(os.Stderr, "rtsearch: the text has the time %s, which may not be shown again; "+
			"leave it out, or ask 'rtsearch where'\n", found[1])
	}
}
