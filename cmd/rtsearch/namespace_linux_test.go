// This file makes containers with no container engine. Each has its own users, processes, mounts and network.
// Its root is read-only, and holds only the files that a test names, /proc, /dev/null and a small /dev/shm, as Docker's does.

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func init() { programs["contain"] = contain }

// containerUser is the id of the container's user, who is not root and has no HOME.
const containerUser = 1234

// An image describes a container.
type image struct {
	Root    string            // an empty folder, on which the root is mounted
	Files   map[string]string // the file of this machine for each path in the container
	Dir     string
	Ptrace  bool // ptrace is allowed
	Command []string
}

// contain is the first process of a container. It sets the container up, and then becomes the image's command.
func contain() {
	runtime.LockOSThread() // the filter and the capabilities belong to a thread
	var im image
	err := json.Unmarshal([]byte(os.Args[1]), &im)
	for _, step := range []func() error{im.mountRoot, raiseLoopback, im.dropPrivileges} {
		if err == nil {
			err = step()
		}
	}
	if err == nil {
		err = syscall.Exec(im.Command[0], im.Command, nil)
	}
	fmt.Fprintln(os.Stderr, "cannot make the container:", err)
	os.Exit(125)
}

func (im *image) mountRoot() error {
	errs := []error{unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""), unix.Mount("tmpfs", im.Root, "tmpfs", 0, "")}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	for path, source := range im.Files {
		target := filepath.Join(im.Root, path)
		errs = append(errs, os.MkdirAll(filepath.Dir(target), 0o755), os.WriteFile(target, nil, 0o644), unix.Mount(source, target, "", unix.MS_BIND, ""))
	}
	proc, shm := filepath.Join(im.Root, "proc"), filepath.Join(im.Root, "dev", "shm")
	return errors.Join(append(errs,
		os.MkdirAll(proc, 0o755), unix.Mount("proc", proc, "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""),
		os.MkdirAll(shm, 0o755), unix.Mount("shm", shm, "tmpfs", unix.MS_NOEXEC, "size=64m"),
		unix.Mount("", im.Root, "", unix.MS_REMOUNT|unix.MS_RDONLY, ""),
		unix.Chdir(im.Root), unix.PivotRoot(".", "."), unix.Unmount(".", unix.MNT_DETACH), unix.Chdir(im.Dir),
	)...)
}

func raiseLoopback() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request, _ := unix.NewIfreq("lo")
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
}

// dropPrivileges gives up the capabilities, and has the kernel refuse ptrace as Docker's filter can.
func (im *image) dropPrivileges() error {
	err := errors.Join(unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0), unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
	if err != nil || im.Ptrace {
		return err
	}
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the number of the system call
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_PTRACE, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}

// addExecutable puts an executable into the image, with any shared libraries that it needs.
func (im *image) addExecutable(path, source string) {
	if im.Files == nil {
		im.Files = map[string]string{os.DevNull: os.DevNull}
	}
	im.Files[path] = source
	libraries, _ := exec.Command("ldd", source).Output() // ldd fails for a static executable
	for _, library := range regexp.MustCompile(`/\S+`).FindAllString(string(libraries), -1) {
		im.Files[library] = library
	}
}

// command returns the command that runs a container of the image.
func (im image) command(t *testing.T) *exec.Cmd {
	im.Root = t.TempDir()
	encoded, _ := json.Marshal(im)
	cmd := exec.Command("contain", string(encoded))
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: containerUser, HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: containerUser, HostID: os.Getegid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN},
		Setsid:      true,
	}
	return cmd
}

// skipWithoutNamespaces skips the test if this system cannot run an image that has /rtsearch. With CI=true, it fails.
func skipWithoutNamespaces(t *testing.T, im image) {
	t.Helper()
	im.Command = []string{"/rtsearch", "version"}
	output, err := im.command(t).CombinedOutput()
	if err == nil {
		_, err = exec.LookPath("nsenter")
	}
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("this system cannot make a container: %v\n%s", err, output)
	} else if err != nil {
		t.Skipf("this system cannot make a container: %v\n%s", err, output)
	}
}

// A container is a running image.
type container struct {
	*testing.T
	first  *exec.Cmd
	input  io.Writer
	output *os.File // has standard error too
	lines  *bufio.Reader
}

// startContainer runs an image until the end of the test.
func startContainer(t *testing.T, im image) *container {
	t.Helper()
	skipWithoutNamespaces(t, im)
	c := &container{T: t, first: im.command(t)}
	output, containerEnd, err := os.Pipe()
	must(t, err)
	defer containerEnd.Close()
	c.output, c.lines, c.first.Stdout, c.first.Stderr = output, bufio.NewReader(output), containerEnd, containerEnd
	c.input, err = c.first.StdinPipe()
	must(t, err)
	must(t, c.first.Start())
	t.Cleanup(func() {
		_ = c.first.Process.Kill() // the kernel then ends all other processes of the container
		_ = c.first.Wait()
		output.Close()
	})
	return c
}

// send writes a line to the input of the container's command.
func (c *container) send(line string) {
	c.Helper()
	_, err := fmt.Fprintln(c.input, line)
	must(c.T, err)
}

// expect reads the output of the container's command up to a line that holds a text, and returns the rest of that line.
func (c *container) expect(text string) string {
	c.Helper()
	must(c.T, c.output.SetReadDeadline(time.Now().Add(hangTimeout)))
	for read := ""; ; {
		line, err := c.lines.ReadString('\n')
		if _, rest, found := strings.Cut(line, text); found {
			return strings.TrimSpace(rest)
		}
		read += line
		if err != nil {
			c.Fatalf("the container has not written %q: %v\n%s", text, err, read)
		}
	}
}

// enter returns the words of a command that runs rtsearch in the container, as 'docker exec -i' would.
// It starts in another folder than the container's command.
func (c *container) enter() []string {
	nsenter, _ := exec.LookPath("nsenter")
	return []string{
		"env", "-i", nsenter, "--target", strconv.Itoa(c.first.Process.Pid),
		"--user", "--preserve-credentials", "--mount", "--pid", "--net", "--ipc", "/rtsearch",
	}
}

// path returns the path from outside of a file in the container.
func (c *container) path(name string) string {
	return fmt.Sprintf("/proc/%d/root%s", c.first.Process.Pid, name)
}

// countRelays returns how many processes of the container are 'rtsearch relay'.
func (c *container) countRelays() (count int) {
	files, _ := filepath.Glob(c.path("/proc/[0-9]*/cmdline"))
	for _, file := range files {
		if line, _ := os.ReadFile(file); string(line) == "/rtsearch\x00relay\x00" { // the process may have ended
			count++
		}
	}
	return count
}

// listeners returns the local address of each socket that listens in the container, as the kernel spells it.
func (c *container) listeners() (addresses []string) {
	const listening = "0A"
	for _, table := range []string{"tcp", "tcp6"} {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/net/%s", c.first.Process.Pid, table)) // there may be no IPv6
		for line := range strings.Lines(string(text)) {
			if fields := strings.Fields(line); fields[3] == listening {
				addresses = append(addresses, fields[1])
			}
		}
	}
	return addresses
}
