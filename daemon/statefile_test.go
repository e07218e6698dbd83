package daemon_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/internal/paths"
)

func TestStateFileIsPrivateAndLastsAsLongAsItsDaemon(t *testing.T) {
	d := listen(t, fromSource("step"))
	cache, _ := os.UserCacheDir()
	folder := filepath.Join(cache, "rtsearch", "run")
	files, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	if len(files) != 1 {
		t.Fatalf("the state files are %q", files)
	}
	if err := paths.CheckPrivate(folder); err != nil {
		t.Error(err)
	}
	// On Windows a file has no such mode, and inherits the rights of its folder.
	if info, err := os.Stat(files[0]); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		t.Errorf("others may read %s: %v, %v", files[0], info.Mode(), err)
	}
	data, _ := os.ReadFile(files[0])
	var stored struct {
		Version int
		api.Endpoint
	}
	if err := json.Unmarshal(data, &stored); err != nil || stored.Version != 1 || stored.Endpoint != d.Endpoint {
		t.Errorf("the state file holds %s", data)
	}
	if found, err := client.Lookup("testdata/kinds/lib", ""); err != nil || found != d.Endpoint {
		t.Errorf("in its module, Lookup = %+v, %v", found, err)
	}
	if found, err := client.List("."); err != nil || len(found) != 0 {
		t.Errorf("in another module, List = %+v, %v", found, err)
	}

	// A file that outlives its daemon is stale, even if its process id is in use.
	d.Close()
	if err := os.WriteFile(files[0], data, 0o600); err != nil {
		t.Fatal(err)
	}
	found, err := client.List("testdata")
	left, _ := filepath.Glob(filepath.Join(folder, "*.*"))
	if err != nil || len(found) != 0 || len(left) != 0 {
		t.Errorf("List = %+v, %v, and leaves %q", found, err, left)
	}
}
