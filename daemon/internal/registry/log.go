package registry

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"time"
)

// keepLogs is how long a log is kept after its last line.
const keepLogs = 30 * 24 * time.Hour

// CreateLog creates a file for a program's output, and removes old ones.
func CreateLog() (*os.File, error) {
	dir, err := folder("log")
	if err != nil {
		return nil, err
	}
	err = locked(func(_ string, live []entry) error {
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			// A quiet program's log may be old and in use.
			if info, err := file.Info(); err == nil && len(live) == 0 && time.Since(info.ModTime()) > keepLogs {
				_ = os.Remove(filepath.Join(dir, file.Name()))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	name := time.Now().Format("20060102-150405-") + rand.Text()[:4] + ".log"
	return os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
}
