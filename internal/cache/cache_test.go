package cache_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/internal/cache"
)

func TestAFolderIsAsNewAsItsNewestFile(t *testing.T) {
	dir := t.TempDir()
	// Appending to a file does not change the modification time of its folder, so all folders here are a year old.
	for name, days := range map[string]int{"recent": 1, "older": 2, "idle": 40, "busy": 50} {
		folder, file := filepath.Join(dir, name), filepath.Join(dir, name, "journal")
		used, made := time.Now().AddDate(0, 0, -days), time.Now().AddDate(-1, 0, 0)
		for _, err := range []error{os.Mkdir(folder, 0o700), os.WriteFile(file, make([]byte, 100), 0o600), os.Chtimes(file, used, used), os.Chtimes(folder, made, made)} {
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, step := range []struct {
		size int64
		want []string
	}{{1000, []string{"busy", "older", "recent"}}, {250, []string{"busy", "recent"}}} {
		cache.Limit{Size: step.size, Idle: 30 * 24 * time.Hour}.Trim(dir, func(entry fs.FileInfo) bool { return entry.Name() == "busy" })
		if got, _ := fs.Glob(os.DirFS(dir), "*"); !slices.Equal(got, step.want) {
			t.Errorf("within %d bytes, %q remain; want %q", step.size, got, step.want)
		}
	}
}
