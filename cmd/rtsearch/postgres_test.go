//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// startPostgreSQL starts a server with no data, on a Unix socket, and returns its address.
func startPostgreSQL(t *testing.T) string {
	installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // Debian leaves it off the PATH
	if onPath, err := exec.LookPath("initdb"); err == nil {
		installed = append(installed, onPath)
	}
	if len(installed) == 0 && os.Getenv("CI") != "true" {
		t.Skip("PostgreSQL is not installed; scripts/test installs it")
	} else if len(installed) == 0 {
		t.Fatal("PostgreSQL is not installed")
	}
	// The test's own folder is closed to another user, and too long for a socket.
	dir, err := os.MkdirTemp("/tmp", "postgres")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	owner := new(syscall.SysProcAttr)
	if os.Getuid() == 0 { // which PostgreSQL refuses
		const nobody = 65534
		// The group stays, for a machine whose folders are closed to others.
		owner.Credential = &syscall.Credential{Uid: nobody, Gid: uint32(os.Getgid())}
		if err := os.Chown(dir, nobody, -1); err != nil {
			t.Fatal(err)
		}
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(filepath.Dir(installed[len(installed)-1]), name), append(args, "-D", dir)...)
		cmd.Dir, cmd.SysProcAttr = dir, owner
		return cmd
	}
	if output, err := command("initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-U", "postgres", "-A", "trust").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	server := command("postgres", "-F", "-k", dir, "-h", "")
	log, err := server.StderrPipe()
	if err != nil {
		t.Fatal(err)
	} else if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = server.Process.Signal(syscall.SIGQUIT), server.Wait() })
	for lines := bufio.NewScanner(log); lines.Scan(); t.Log(lines.Text()) {
		if strings.Contains(lines.Text(), "ready to accept connections") {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return "user=postgres host=" + dir
		}
	}
	t.Fatal("PostgreSQL has not started")
	return ""
}
