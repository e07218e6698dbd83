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
	"time"
)

// leaveOrphan has the subject do an "orphan" step. It returns a function that waits for the end of the orphan.
func (w *world) leaveOrphan(b *Box, step string) (awaitEnd func()) {
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	w.must(err)
	syscall.CloseOnExec(fds[0])
	w.must(syscall.SetNonblock(fds[0], true))
	ours, theirs := os.NewFile(uintptr(fds[0]), "ours"), os.NewFile(uintptr(fds[1]), "theirs")
	w.Cleanup(func() { ours.Close() }) // which ends an orphan that has leaked
	cmd := exec.Command(built.Path, step)
	cmd.Dir, cmd.ExtraFiles = w.module, []*os.File{theirs}
	process := w.start(b, cmd)
	w.must(theirs.Close())
	if exit := process.Wait(); exit.Code != 0 {
		w.Fatalf("%s: %v", step, exit)
	}
	if refusals := b.Refusals(); refusals != nil {
		w.Fatalf("%s: refused %v", step, refusals)
	}
	return func() {
		w.must(ours.SetReadDeadline(time.Now().Add(10 * time.Second)))
		if _, err := io.ReadAll(ours); err != nil {
			w.Fatalf("%s: the orphan has not ended: %v", step, err)
		}
	}
}

func TestProgramKillsItsGroupAfterTheLeaderHasExited(t *testing.T) {
	inBothModes(t, func(w *world) {
		b := w.acquire()
		w.leaveOrphan(b, "orphan|group|kill")()
		w.leaveOrphan(b, "orphan|session|kill")()
	})
}

func TestOrphansEndWithTheirRun(t *testing.T) {
	w := newWorld(t, false)
	b := supervised(w)
	for _, end := range []func(){func() { w.must(b.Reset()) }, b.Release, b.sandbox.Close} {
		awaitGroup, awaitSession := w.leaveOrphan(b, "orphan|group"), w.leaveOrphan(b, "orphan|session")
		end()
		awaitGroup()
		awaitSession()
	}
}

func TestGroupOfAnotherBoxIsLeftAlone(t *testing.T) {
	inBothModes(t, func(w *world) {
		other, b := w.acquire(), w.acquire()
		bystander := exec.Command("cat")
		bystander.Dir = w.module
		input, err := bystander.StdinPipe()
		w.must(err)
		process := w.start(other, bystander)
		w.expectRefusal(b, fmt.Sprint("kill-group|", bystander.Process.Pid), "")
		w.must(b.Reset())
		w.must(input.Close())
		if exit := process.Wait(); exit.Code != 0 {
			w.Fatalf("the bystander has ended with %v", exit)
		}
	})
}

// With one processor, the supervisor could never answer a call that the box's own fork makes.
func TestStartNeedsNoAnswerFromTheSupervisor(t *testing.T) {
	w := newWorld(t, false)
	b := supervised(w)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	w.expect(b, "read|data/a", "old")
	b.PretendWrites()
	w.expect(b, "read|data/a", "old")
}
