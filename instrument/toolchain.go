package instrument

import (
	"go/version"
	"runtime"

	"github.com/rtsearch/rtsearch/instrument/internal/hook"
)

// NewestGo returns the newest release of Go that this executable knows, such as "go1.27". The hooks and Delve know
// releases up to newestGo, and the parser and the type checker up to the release that has built the executable.
func NewestGo() string {
	if builtWith := hook.Release(runtime.Version()); version.Compare(builtWith, newestGo) < 0 {
		return builtWith
	}
	return newestGo
}
