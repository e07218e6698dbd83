package main

import (
	"strings"
	"testing"
)

func TestFullTemporaryFolderIsNoCrash(t *testing.T) {
	dir := copyOf(t, "testdata/fulldisk-service")
	if output, code := onSmallDisk(t, dir, "4k", "true"); code != 0 {
		t.Skipf("a tmpfs cannot be mounted in a user namespace here: %s", output)
	}
	for _, flag := range []string{"--inducers=none", "--test"} {
		output, code := onSmallDisk(t, dir, "100m", "rtsearch", "monkey", flag)
		if code != 2 || !strings.Contains(output, "is full; make room there") {
			t.Errorf("with %s, the exit code is %d:\n%s", flag, code, output)
		}
	}
}
