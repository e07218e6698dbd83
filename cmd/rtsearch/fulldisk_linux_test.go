package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func init() { programs["with-small-tmp"] = withSmallTmp }

// withSmallTmp mounts a tmpfs on TMPDIR, and runs a command: with-small-tmp SIZE COMMAND ARGS...
func withSmallTmp() {
	err := syscall.Mount("none", os.TempDir(), "tmpfs", 0, "size="+os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	path, err := exec.LookPath(os.Args[2])
	if err == nil {
		err = syscall.Exec(path, os.Args[2:], os.Environ())
	}
	log.Fatal(err)
}

// onSmallDisk runs a command in a user and mount namespace of its own, where TMPDIR has the given size.
func onSmallDisk(t *testing.T, dir, size string, command ...string) (output string, code int) {
	cmd := exec.Command("with-small-tmp", append([]string{size}, command...)...)
	cmd.Dir = dir
	isolate(t, cmd)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	out, err := cmd.CombinedOutput()
	return fmt.Sprint(string(out), err), cmd.ProcessState.ExitCode()
}

func TestFullTemporaryFolder(t *testing.T) {
	dir := copyOf(t, "testdata/fulldisk")
	if output, code := onSmallDisk(t, dir, "4k", "true"); code != 0 {
		t.Skipf("a tmpfs cannot be mounted in a user namespace here: %s", output)
	}
	binary := filepath.Join(t.TempDir(), "app")
	build := exec.Command("rtsearch", "build", "-o", binary)
	build.Dir = dir
	isolate(t, build)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	input := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(input, []byte("abc"), 0o666); err != nil {
		t.Fatal(err)
	}

	const full = "is full; make room there, or set TMPDIR"
	for name, test := range map[string]struct {
		size string
		args []string
		code int
		want []string
	}{
		"before the trace":       {"16k", []string{"trace", "--exec", binary, "plum"}, 2, []string{full}},
		"before the first match": {"8m", []string{"trace", "--exec", binary, "late plum", "--", "fill"}, 2, []string{full, "finished", "cannot tell"}},
		"after the first match": {"8m", []string{"trace", "--json", "--exec", binary, "plum", "--", "fill"}, 0,
			[]string{full, "finished", `"incomplete":true`, `"value":"early plum"`}},
		"localize": {"100m", []string{"localize"}, 2, []string{full}},
		"mutate":   {"100m", []string{"mutate"}, 2, []string{full}},
		"explain":  {"100m", []string{"explain", "--stdin", input, "--", "fill"}, 2, []string{full}},
	} {
		t.Run(name, func(t *testing.T) {
			output, code := onSmallDisk(t, dir, test.size, append([]string{"rtsearch"}, test.args...)...)
			for _, want := range test.want {
				if code != test.code || !strings.Contains(output, want) || strings.Contains(output, "SIGBUS") {
					t.Fatalf("want exit code %d and %q; got %d:\n%s", test.code, want, code, output)
				}
			}
		})
	}

	// The disk runs out at each page in turn, as it grows.
	t.Run("at every size", func(t *testing.T) {
		for size := 480; size < 4000; size += 4 {
			output, code := onSmallDisk(t, dir, fmt.Sprint(size, "k"), "rtsearch", "trace", "--exec", binary, "plum")
			if code != 0 && code != 2 || strings.Contains(output, "SIGBUS") || strings.Contains(output, "early plum") != strings.Contains(output, "finished") {
				t.Fatalf("with %d KiB, the exit code is %d:\n%s", size, code, output)
			}
			if strings.Contains(output, full) {
				continue
			}
			if size == 480 || !strings.Contains(output, "has 4 steps") {
				t.Fatalf("with %d KiB, the trace claims to be whole:\n%s", size, output)
			}
			return
		}
		t.Fatal("the trace was never whole")
	})
}
