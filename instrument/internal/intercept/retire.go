package intercept

// A process that outlives the interception, such as a tmux server, keeps the folder in its environment. The go
// command ignores a GOENV that names no file. So without the folder, that process would lose the user's
// settings in silence, and with no GOPRIVATE it would send the names of private modules to a public proxy.

import (
	"os"
	"path/filepath"
)

// Retire leaves the go commands of such processes as they would be with no interception.
// It returns the names of the files in the folder that they need for that.
func (f *Folder) Retire() (needed []string) {
	next := filepath.Join(f.Path, "next")
	if err := os.Symlink(f.userSettings(), next); err != nil {
		// There is no such file, or the system reserves symbolic links for administrators.
		settings, _ := os.ReadFile(f.userSettings())
		_ = os.WriteFile(next, settings, 0o600)
	}
	_ = os.Rename(next, f.settingsCopy()) // If the copy stays, the user's settings stay too.

	// The fallback is a link to the running executable, so it must be replaced, and not written to.
	script := filepath.Join(f.Path, "script")
	_ = os.WriteFile(script, []byte("#!/bin/sh\nexec \"$@\"\n"), 0o700)
	_ = os.Rename(script, f.fallback()) // If the link stays, it says that the interception has ended.
	return []string{filepath.Base(f.settingsCopy()), filepath.Base(f.fallback())}
}
