package registry

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rtsearch/rtsearch/internal/cache"
)

// logLimit says how much space the logs may take together, and how long an unused log is kept.
var logLimit = cache.Limit{Size: 1 << 30, Idle: 30 * 24 * time.Hour}

// CreateLog creates a file for a program's output, which only the user can read.
// If no daemon is running, it first removes the logs that exceed logLimit.
func CreateLog() (*os.File, error) {
	dir, err := createFolder("log")
	if err != nil {
		return nil, err
	}
	err = withRegistryLocked(func(_ string, running []stateFile) error {
		// A log that looks old may belong to a program that runs but prints nothing.
		// State files do not name their logs, so any running daemon protects them all.
		inUse := func(fs.FileInfo) bool { return len(running) > 0 }
		logLimit.Trim(dir, inUse)
		return nil
	})
	if err != nil {
		return nil, err
	}
	name := time.Now().Format("20060102-150405-") + rand.Text()[:4] + ".log"
	return os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
}
