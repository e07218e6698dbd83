package instrument

// This file copies executables. The file that a copy replaces may be running.

import (
	"crypto/rand"
	"debug/buildinfo"
	"errors"
	"io"
	"os"
	"runtime"

	"github.com/rogpeppe/go-internal/robustio"
)

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// copyExecutable copies an executable to path, in the place of any file that is there.
//
// A running file cannot be written to, and macOS remembers the signature of a file that has run. So a new file is
// renamed over it. Package renameio cannot do that here, because its files are not executable.
func copyExecutable(executable, path string) error {
	from, err := os.Open(executable)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(path+"."+rand.Text()[:8], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o777)
	if err != nil {
		return err
	}
	defer os.Remove(to.Name())
	_, copyErr := io.Copy(to, from)
	closeErr := to.Close()
	if err := errors.Join(copyErr, closeErr); err != nil {
		return err
	}
	if runtime.GOOS == "windows" {
		return replaceRunning(to.Name(), path)
	}
	return os.Rename(to.Name(), path)
}

// replaceRunning renames a file to path on Windows, where a running executable can be neither replaced nor removed.
// It can be renamed, though. As under go build, it gets a ~ after its name, and a later call removes it.
func replaceRunning(file, path string) error {
	aside := path + "~"
	for leftover := aside; isGoBinary(leftover); leftover += "~" {
		_ = os.Remove(leftover) // it may still be running
	}
	err := os.Rename(file, path)
	if err == nil {
		return nil
	}
	for isFile(aside) {
		aside += "~"
	}
	_ = os.Rename(path, aside)        // if the cause is another, the next rename reports it
	err = robustio.Rename(file, path) // a virus scanner may have the new file open for a moment
	if err != nil {
		_ = os.Rename(aside, path)
		return err
	}
	_ = os.Remove(aside)
	return nil
}

func isGoBinary(path string) bool {
	_, err := buildinfo.ReadFile(path)
	return err == nil
}
