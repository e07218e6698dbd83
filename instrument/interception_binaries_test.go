package instrument

import (
	"debug/buildinfo"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rtsearch/rtsearch/instrument/internal/intercept"
)

func TestAnInstalledToolIsNotTakenForTheUsersProgram(t *testing.T) {
	i := &Interception{start: time.Now(), trees: []string{filepath.FromSlash("/home/shop")}}
	for _, test := range []struct {
		path    string
		written time.Duration // after the start
		want    bool
	}{
		{"/usr/bin/migrate", -time.Hour, false},
		{"/home/shop/bin/shop", -time.Hour, true},
		{"/tmp/go-build/main", time.Second, true},
	} {
		file, err := fstest.MapFS{"binary": {ModTime: i.start.Add(test.written)}}.Stat("binary")
		if err != nil {
			t.Fatal(err)
		}
		binary := intercept.Binary{Path: filepath.FromSlash(test.path), File: file, Info: &buildinfo.BuildInfo{Path: filesPackage}}
		if got := i.isOwnProgram(binary); got != test.want {
			t.Errorf("isOwnProgram(%s) = %v", test.path, got)
		}
	}
}
