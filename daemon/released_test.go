package daemon_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// testdata/released is a user's module that was written for an earlier release. If this test fails,
// users' programs break too, so change rtsearch and not that module.
func TestClientOfAnEarlierReleaseWorksUnchanged(t *testing.T) {
	listen(t, prebuilt(t, "step", "plum"))

	// A workspace makes the client import this copy of rtsearch.
	dir := t.TempDir()
	workspace := filepath.Join(dir, "go.work")
	modules := fmt.Sprintf("go 1.26.0\nuse %q\nuse %q\n", absolute(t, ".."), absolute(t, "testdata/released"))
	if err := os.WriteFile(workspace, []byte(modules), 0o666); err != nil {
		t.Fatal(err)
	}
	executable := filepath.Join(dir, "client.exe")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", executable, "example.com/released")
	build.Env = append(os.Environ(), "GOWORK="+workspace, "GOFLAGS=-buildvcs=false")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("the client does not compile: %v\n%s", err, output)
	}

	got, err := exec.CommandContext(t.Context(), executable, "testdata").CombinedOutput()
	if err != nil {
		t.Fatalf("the client fails: %v\n%s", err, got)
	}
	want, err := os.ReadFile("testdata/released/want.txt")
	if err != nil {
		t.Fatal(err)
	}
	if string(got) != string(want) {
		t.Errorf("the client prints\n%s\nwant\n%s", got, want)
	}
}
