// This file runs the other tests in an emulated arm64 machine, whose kernel has a real ptrace.
// The machine is too slow to compile, so it gets all binaries from here. It has no disk and no network.

package platform

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

var (
	kernel      = flag.String("kernel", "", "boot the arm64 Linux `image` in TestInAnArm64Machine")
	machineRuns = flag.String("machine-run", ".", "run only the tests that match this `pattern` in the machine")
)

func TestInAnArm64Machine(t *testing.T) {
	if *kernel == "" {
		t.Skip("the test needs -kernel, which scripts/test-long gives it")
	}
	root := t.TempDir()
	buildForMachine(t, root)
	here, err := os.Getwd()
	must(t, err)
	must(t, os.MkdirAll(filepath.Join(root, here), 0o777))
	lines := []string{
		here, "/bin/tests", "-test.v", "-test.timeout=0", "-test.run=" + *machineRuns,
		fmt.Sprint("-long=", *long), "-rtsearch=/bin/rtsearch", "-prebuilt=/bin",
	}
	must(t, os.WriteFile(filepath.Join(root, "command"), []byte(strings.Join(lines, "\n")), 0o666))

	var console bytes.Buffer
	qemu := exec.CommandContext(t.Context(), "qemu-system-aarch64",
		"-machine", "virt", "-cpu", "neoverse-n1", "-smp", "2", "-m", "2G",
		"-nodefaults", "-nic", "none", "-display", "none", "-serial", "stdio", "-no-reboot",
		"-kernel", *kernel, "-initrd", packInitramfs(t, root), "-append", "console=ttyAMA0 quiet panic=-1")
	qemu.Stdout = io.MultiWriter(&console, t.Output())
	qemu.Stderr = qemu.Stdout
	qemu.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} // a test that times out runs no clean-up
	must(t, qemu.Run())
	if text := console.String(); !strings.Contains(text, "init: exit status 0") || !strings.Contains(text, "--- PASS") {
		t.Error("the tests have not passed in the machine")
	}
}

// buildForMachine fills the folder that becomes the machine's root.
func buildForMachine(t *testing.T, root string) {
	bin := filepath.Join(root, "bin")
	for _, args := range [][]string{
		{"build", "-o", filepath.Join(root, "init"), "./testdata/init"},
		{"build", "-o", filepath.Join(bin, "rtsearch"), "../../cmd/rtsearch"},
		{"test", "-c", "-o", filepath.Join(bin, "tests")},
	} {
		build := exec.Command("go", args...)
		build.Env = append(build.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
		build.Stderr = t.Output()
		must(t, build.Run())
	}

	subjects := []subject{greeter, exiter, stepper, ticker, parent, depot}
	folders := []subject{greeter, "daemon/testdata", depot, casesFolder}
	for _, c := range loadCases(t) {
		subjects = append(subjects, c.subject())
	}
	for _, s := range subjects {
		env := []string{"GOARCH=arm64", "CGO_ENABLED=0"}
		if s == stepper || s == ticker { // their variables are read, so they are compiled as find would compile them
			env = append(env, "GOFLAGS="+os.Getenv("GOFLAGS")+" '-gcflags=-N -l'")
		}
		s.build(t, bin, env...)
	}
	// The binaries name their source by its path here, so it gets the same path there.
	for _, folder := range folders {
		must(t, os.CopyFS(filepath.Join(root, folder.dir(t)), os.DirFS(folder.dir(t))))
	}
}

// packInitramfs returns the path of an archive of root, in the format that the kernel unpacks.
func packInitramfs(t *testing.T, root string) string {
	var names strings.Builder
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		fmt.Fprintln(&names, name)
		return err
	}))
	archive := filepath.Join(t.TempDir(), "initramfs")
	cpio := commandOf(t, root, "cpio", "--create", "--quiet", "--format=newc", "--owner=0:0", "--file", archive)
	cpio.Stdin = strings.NewReader(names.String())
	cpio.Stderr = t.Output()
	must(t, cpio.Run())
	return archive
}
