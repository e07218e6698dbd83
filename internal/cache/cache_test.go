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

// createEntry makes a folder in dir with one file of 100 bytes, which was last modified some days ago.
// Appending to a file does not change the modification time of its folder, so the folder itself is a year old.
func createEntry(t *testing.T, dir, name string, daysAgo int) {
	t.Helper()
	folder := filepath.Join(dir, name)
	file := filepath.Join(folder, "journal")
	must(t, os.Mkdir(folder, 0o700))
	must(t, os.WriteFile(file, make([]byte, 100), 0o600))
	used := time.Now().AddDate(0, 0, -daysAgo)
	must(t, os.Chtimes(file, used, used))
	made := time.Now().AddDate(-1, 0, 0)
	must(t, os.Chtimes(folder, made, made))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTrimJudgesAFolderByItsNewestFile(t *testing.T) {
	dir := t.TempDir()
	for name, daysAgo := range map[string]int{"recent": 1, "older": 2, "idle": 40, "busy": 50} {
		createEntry(t, dir, name, daysAgo)
	}
	inUse := func(entry fs.FileInfo) bool { return entry.Name() == "busy" }
	for _, step := range []struct {
		size int64
		want []string
	}{
		{1000, []string{"busy", "older", "recent"}},
		{250, []string{"busy", "recent"}},
	} {
		cache.Limit{Size: step.size, Idle: 30 * 24 * time.Hour}.Trim(dir, inUse)
		got, _ := fs.Glob(os.DirFS(dir), "*")
		if !slices.Equal(got, step.want) {
			t.Errorf("within %d bytes, %q remain; want %q", step.size, got, step.want)
		}
	}
}
