//go:build !darwin

package paths

import "os"

// usersTempDir returns the temporary folder.
func usersTempDir() string { return os.TempDir() }
