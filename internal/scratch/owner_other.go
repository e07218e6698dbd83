//go:build !unix

package scratch

import "io/fs"

// ownedByUser has nothing to check: on Windows, each user has a temporary folder of their own.
func ownedByUser(fs.FileInfo) bool { return true }
