package job

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"
)

const roleVariable = "JOB_TEST_ROLE"

// TestMain also plays a parent that starts a child and ends, and that child, which waits for the end of its input.
func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "parent":
		child := commandFor("child")
		child.Stdin = os.Stdin
		if err := child.Start(); err != nil {
			panic(err)
		}
		fmt.Println(child.Process.Pid)
	case "child":
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(7)
	default:
		m.Run()
	}
}

func commandFor(role string) *exec.Cmd {
	self, _ := os.Executable()
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

// startOrphan returns a job whose first process has ended, the child which that process has left, and the child's input.
func startOrphan(t *testing.T) (*Job, *os.Process, *os.File) {
	t.Helper()
	stdin, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	t.Cleanup(func() { input.Close() })
	parent := commandFor("parent")
	parent.Stdin = stdin
	output, _ := parent.StdoutPipe()
	j, err := Start(parent, (*exec.Cmd).Start)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(j.Close)
	var pid int
	if _, err := fmt.Fscan(output, &pid); err != nil {
		t.Fatal(err)
	}
	if err := parent.Wait(); err != nil {
		t.Fatal(err)
	}
	if members := j.Members(); !slices.Contains(members, pid) {
		t.Fatalf("the members %v lack the orphan %d", members, pid)
	}
	orphan, err := os.FindProcess(pid)
	if err != nil {
		t.Fatal(err)
	}
	return j, orphan, input
}

func checkExitCode(t *testing.T, p *os.Process, want int) {
	t.Helper()
	timer := time.AfterFunc(time.Minute, func() { _ = p.Kill() })
	defer timer.Stop()
	state, err := p.Wait()
	if err != nil || state.ExitCode() != want {
		t.Errorf("the orphan ended with %v, %v; want the exit code %d", state, err, want)
	}
}

func TestCloseKillsAnOrphan(t *testing.T) {
	j, orphan, _ := startOrphan(t)
	j.Close()
	checkExitCode(t, orphan, KilledCode)
}

func TestReleaseSparesAnOrphan(t *testing.T) {
	j, orphan, input := startOrphan(t)
	j.Release()
	input.Close()
	checkExitCode(t, orphan, 7)
}
