//go:build linux || darwin

package sandbox

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
)

// leaveOrphan has the subject perform an "orphan" action, which must not be refused.
// It returns a function that waits for the orphan to end. If the orphan survives, the test times out.
func (f *fixture) leaveOrphan(b *Box, action string) (awaitEnd func()) {
	// The orphan reads from one end of a socket. The test's end gives EOF when the orphan has ended.
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	f.must(err)
	syscall.CloseOnExec(fds[0])
	testEnd := os.NewFile(uintptr(fds[0]), "the test's end")
	orphanEnd := os.NewFile(uintptr(fds[1]), "the orphan's end")
	f.Cleanup(func() { testEnd.Close() }) // this also ends an orphan that has leaked

	cmd := exec.Command(subject.Path, action)
	cmd.Dir = f.module
	cmd.ExtraFiles = []*os.File{orphanEnd}
	process := f.start(b, cmd)
	f.must(orphanEnd.Close())
	if exit := process.Wait(); exit.Code != 0 {
		f.Fatalf("%s: %v", action, exit)
	}
	if refusals := b.Refusals(); refusals != nil {
		f.Fatalf("%s: refused %v", action, refusals)
	}
	return func() {
		_, err := io.ReadAll(testEnd)
		f.must(err)
	}
}

func TestSignalsToOtherProcessesAreRefused(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) {
		bystander := exec.Command("cat")
		input, err := bystander.StdinPipe()
		f.must(err)
		f.must(bystander.Start())
		f.expectRefusal(f.newBox(), fmt.Sprint("kill|", bystander.Process.Pid), "")
		f.must(input.Close())
		f.must(bystander.Wait())
	})
}

func TestProgramKillsItsGroupAfterTheLeaderHasExited(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) {
		b := f.newBox()
		for _, action := range []string{"orphan|group|kill", "orphan|session|kill"} {
			awaitEnd := f.leaveOrphan(b, action)
			awaitEnd()
		}
	})
}

func TestOrphansEndWithTheirRun(t *testing.T) {
	f := newFixture(t)
	b := f.newSupervisedBox()
	reset := func() { f.must(b.Reset()) }
	for _, endRun := range []func(){reset, b.Release, b.sandbox.Close} {
		awaitGroup := f.leaveOrphan(b, "orphan|group")
		awaitSession := f.leaveOrphan(b, "orphan|session")
		endRun()
		awaitGroup()
		awaitSession()
	}
}

func TestGroupOfAnotherBoxIsLeftAlone(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) {
		bystander := exec.Command("cat")
		bystander.Dir = f.module
		input, err := bystander.StdinPipe()
		f.must(err)
		process := f.start(f.newBox(), bystander)

		b := f.newBox()
		f.expectRefusal(b, fmt.Sprint("kill-group|", bystander.Process.Pid), "")
		f.must(b.Reset())
		f.must(input.Close())
		if exit := process.Wait(); exit.Code != 0 {
			f.Fatalf("the bystander has ended with %v", exit)
		}
	})
}

// With one processor, the supervisor could never answer a call that the box's own fork
// makes. See [ownSetpgidMark].
func TestStartNeedsNoAnswerFromTheSupervisor(t *testing.T) {
	f := newFixture(t)
	b := f.newSupervisedBox()
	previous := runtime.GOMAXPROCS(1)
	defer runtime.GOMAXPROCS(previous)
	f.expect(b, prints("read|data/a", "old"))
	b.PretendWrites()
	f.expect(b, prints("read|data/a", "old"))
}
