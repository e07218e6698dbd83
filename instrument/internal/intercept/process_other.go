//go:build !linux

package intercept

import (
	"errors"
	"os"
)

// Parent returns the executable of the parent process, and the arguments and the environment that it started with.
func Parent() (path string, args, env []string, _ error) {
	return "", nil, nil, errors.New("only on Linux can rtsearch read the arguments of another process")
}

// startedAs returns the path by which this process has been started, or "".
func startedAs() string {
	path, _ := os.Executable()
	return path
}

// Started returns nothing, because only on Linux can rtsearch read the environment of another process.
func (w *Watcher) Started() []string { return nil }

// InUse reports whether some process has the folder in its environment. It cannot
// tell here, and so assumes that if the user has settings that such a process could lose.
func (f *Folder) InUse() bool {
	_, err := os.Stat(f.userSettings())
	return err == nil
}
