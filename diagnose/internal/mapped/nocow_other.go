//go:build !linux

package mapped

import "os"

// disableCopyOnWrite does nothing, because only Linux has the flag for it.
func disableCopyOnWrite(*os.File) {}
