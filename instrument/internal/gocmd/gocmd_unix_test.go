//go:build unix

package gocmd

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSettingsHaveTheVersionOfAnOldGo(t *testing.T) {
	const oldGo = `#!/bin/sh
case "$*" in
*-changed*) echo 'flag provided but not defined: -changed' >&2; exit 2;;
*) echo '{"GOVERSION": "go1.22.2"}';;
esac
`
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "go"), []byte(oldGo), 0o700); err != nil {
		t.Fatal(err)
	}
	settings, err := Runner{Dir: dir, Env: []string{"PATH=" + dir}}.Settings(t.Context())
	if err != nil || settings.GOVERSION != "go1.22.2" {
		t.Errorf("got the version %q, and the error %v", settings.GOVERSION, err)
	}
}
