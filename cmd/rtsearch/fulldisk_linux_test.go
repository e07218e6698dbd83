// The tests in this file check that a full temporary folder is reported as such. It must
// not crash the program through a mapped file, or make a part of the results pass for the whole.

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// diskFull is a part of the message about a full temporary folder.
const diskFull = "is full; make room there, or set TMPDIR"

// runOnSmallDisk runs a command in a user and mount namespace of its own, where TMPDIR has the given size.
func runOnSmallDisk(t *testing.T, dir, size string, command ...string) (output string, code int) {
	t.Helper()
	cmd := exec.Command("with-small-tmp", append([]string{size}, command...)...)
	cmd.Dir = dir
	cmd.Env = isolatedEnv(t, dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	out, err := cmd.CombinedOutput()
	return fmt.Sprint(string(out), err), cmd.ProcessState.ExitCode()
}

func skipUnlessSmallDiskWorks(t *testing.T) {
	t.Helper()
	output, code := runOnSmallDisk(t, t.TempDir(), "4k", "true")
	if code != 0 {
		t.Skipf("a tmpfs cannot be mounted in a user namespace here: %s", output)
	}
}

func TestFullTemporaryFolderIsReported(t *testing.T) {
	t.Parallel()
	skipUnlessSmallDiskWorks(t)
	binary := newWorkspace(t, "testdata/fulldisk").probedBinary(".")
	dir := copyOf(t, "testdata/fulldisk")
	input := filepath.Join(t.TempDir(), "input")
	must(t, os.WriteFile(input, []byte("abc"), 0o666))

	// With the argument "fill", the program fills the folder between its early and its late match.
	for name, test := range map[string]struct {
		size string
		args []string
		code int
		want []string // parts of the output, besides diskFull
	}{
		"before the trace": {"16k", []string{"trace", "--exec", binary, "plum"}, exitTrouble, nil},
		"before the first match": {
			"8m", []string{"trace", "--exec", binary, "late plum", "--", "fill"},
			exitTrouble, []string{"finished", "cannot tell"},
		},
		"after the first match": {
			"8m", []string{"trace", "--json", "--exec", binary, "plum", "--", "fill"},
			0, []string{"finished", `"incomplete":true`, `"value":"early plum"`},
		},
		"localize": {"100m", []string{"localize"}, exitTrouble, nil},
		"mutate":   {"100m", []string{"mutate"}, exitTrouble, nil},
		"explain":  {"100m", []string{"explain", "--stdin", input, "--", "fill"}, exitTrouble, nil},
	} {
		t.Run(name, func(t *testing.T) {
			output, code := runOnSmallDisk(t, dir, test.size, append([]string{"rtsearch"}, test.args...)...)
			for _, want := range append(test.want, diskFull) {
				if code != test.code || !strings.Contains(output, want) || strings.Contains(output, "SIGBUS") {
					t.Fatalf("want exit code %d and %q; got %d:\n%s", test.code, want, code, output)
				}
			}
		})
	}
}

// The folder is one page larger in each run, so the space runs out at each page of the trace file in turn.
func TestTraceIsWholeOrReportsAFullFolderAtEverySize(t *testing.T) {
	t.Parallel()
	skipUnlessSmallDiskWorks(t)
	w := newWorkspace(t, "testdata/fulldisk")
	const smallest, largest, page = 480, 4000, 4 // in KiB
	for size := smallest; size < largest; size += page {
		output, code := runOnSmallDisk(t, w.dir, fmt.Sprint(size, "k"),
			"rtsearch", "trace", "--exec", w.probedBinary("."), "plum")
		started := strings.Contains(output, "early plum")
		finished := strings.Contains(output, "finished")
		if code != 0 && code != exitTrouble || strings.Contains(output, "SIGBUS") || started != finished {
			t.Fatalf("with %d KiB, the exit code is %d:\n%s", size, code, output)
		}
		if strings.Contains(output, diskFull) {
			continue
		}
		if size == smallest || !strings.Contains(output, "has 4 steps") {
			t.Fatalf("with %d KiB, the trace claims to be whole:\n%s", size, output)
		}
		return
	}
	t.Fatal("the trace was never whole")
}

func TestMonkeyTakesAFullTemporaryFolderForNoCrash(t *testing.T) {
	t.Parallel()
	skipUnlessSmallDiskWorks(t)
	dir := copyOf(t, "testdata/fulldisk-service")
	for _, flag := range []string{"--inducers=none", "--test"} {
		output, code := runOnSmallDisk(t, dir, "100m", "rtsearch", "monkey", flag)
		if code != exitTrouble || !strings.Contains(output, "is full; make room there") {
			t.Errorf("with %s, the exit code is %d:\n%s", flag, code, output)
		}
	}
}
