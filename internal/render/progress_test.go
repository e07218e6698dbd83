package render

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyALongBuildShowsProgress(t *testing.T) {
	for length, want := range map[time.Duration]string{
		5 * time.Second:  "",
		15 * time.Second: "rtsearch: building, 10s, 2 packages so far (net/http)\n",
	} {
		synctest.Test(t, func(t *testing.T) {
			f, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
			if err != nil {
				t.Fatal(err)
			}
			defer f.Close()
			p := StartProgress(f, true)
			p.Compiled("io")
			p.Compiled("net/http")
			time.Sleep(length) // package synctest fakes the clock, so this takes no time
			p.Stop()
			if got, _ := os.ReadFile(f.Name()); string(got) != want {
				t.Errorf("a build of %v shows %q, want %q", length, got, want)
			}
		})
	}
}
