package registry

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rtsearch/rtsearch/internal/cache"
)

// logLimit bounds the logs of programs that have ended.
var logLimit = cache.Limit{Size: 1 << 30, Idle: 30 * 24 * time.Hour}

// CreateLog creates a file for a program's output, and removes old ones.
func CreateLog() (*os.File, error) {
	dir, err := folder("log")
	if err != nil {
		return nil, err
	}
	err = locked(func(_ string, live []entry) error {
		// A quiet program's log may be old and in use.
		logLimit.Trim(dir, func(fs.FileInfo) bool { return len(live) > 0 })
		return nil
	})
	if err != nil {
		return nil, err
	}
	name := time.Now().Format("20060102-150405-") + rand.Text()[:4] + ".log"
	return os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
}
