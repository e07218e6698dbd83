// Package sparse creates the large files that programs map, of which only the parts in use take room on the disk.
package sparse

import "os"

// Create creates an empty file for reading and writing, which only the user can open. The file must not exist.
// On Windows the file gets the rights of its folder, and can be renamed and removed while it is open.
func Create(path string) (*os.File, error) { return create(path) }

// Usage returns the room in bytes that a file takes, or zero if it is gone.
func Usage(path string) int64 { return usage(path) }
