package daemon_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// withTableVersion returns the path of a copy of a probed binary whose site table has another version.
func withTableVersion(t *testing.T, binary string, version int) string {
	t.Helper()
	data, err := os.ReadFile(binary)
	if err != nil {
		t.Fatal(err)
	}
	present := fmt.Appendf(nil, "rtsearch.sites/%d:", site.FormatVersion)
	other := fmt.Appendf(nil, "rtsearch.sites/%0*d:", len(fmt.Sprint(site.FormatVersion)), version)
	if !bytes.Contains(data, present) || len(other) != len(present) {
		t.Fatalf("cannot replace %s with %s", present, other)
	}
	path := filepath.Join(t.TempDir(), "other")
	if err := os.WriteFile(path, bytes.ReplaceAll(data, present, other), 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBinaryOfAnotherVersionIsRefused(t *testing.T) {
	current := prebuilt(t, "ending").Exec
	for name, version := range map[string]int{"older": site.FormatVersion - 1, "newer": site.FormatVersion + 1} {
		t.Run(name, func(t *testing.T) {
			binary := withTableVersion(t, current, version)
			if err := exec.Command(binary, "return").Run(); err != nil {
				t.Errorf("the binary does not run alone: %v", err)
			}

			running := exec.Command(binary, "hang")
			if err := running.Start(); err != nil {
				t.Fatal(err)
			}
			defer func() {
				_ = running.Process.Kill()
				_ = running.Wait()
			}()
			for _, program := range []daemon.Program{{Exec: binary}, {PID: running.Process.Pid}} {
				d := listen(t, daemon.Config{Program: program})
				dial(t, d).wantError(api.MethodStart, nil, api.CodeFailed, "rebuild it")
				d.Close()
			}
		})
	}
}
