//go:build !windows

package render

import "os"

// EnableEscapes reports true, because a terminal of this system acts on escape sequences without being asked.
func EnableEscapes(*os.File) bool { return true }
