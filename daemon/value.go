package daemon

import (
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/value"
)

// FormatValue returns the text of a value on one line, as a daemon gives it in a list of variables.
func FormatValue(v *api.Value) string { return value.Line(v) }
