package outside

import (
	"os"
	"path/filepath"
	"testing"
)

// prepare is a helper of the tests, and so the path that it opens is not ranked.
func prepare(t testing.TB) (folder string) {
	folder = t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "settings.json"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	return folder
}
