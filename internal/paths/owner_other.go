//go:build !unix

package paths

import "io/fs"

// OwnedByUser has nothing to check: on Windows, each user has a temporary folder of their own.
func OwnedByUser(fs.FileInfo) bool { return true }
