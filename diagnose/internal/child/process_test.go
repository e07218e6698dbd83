package child_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
)

// roleVariable makes the test binary act as a program under supervision. See playRole.
const roleVariable = "CHILD_TEST_ROLE"

func TestMain(m *testing.M) {
	if role := os.Getenv(roleVariable); role != "" {
		playRole(role)
		return
	}
	os.Exit(m.Run())
}

// playRole is the main function of a supervised program. Most roles end by printing "ready"
// and then echoing their input, so that no process outlives the test that holds the other end.
func playRole(role string) {
	switch role {
	case "exit":
		os.Exit(3)
	case "exit-unless-recorded":
		if os.Getenv(record.Variable) == "" {
			os.Exit(3)
		}
		return
	case "supervise": // acts as rtsearch
		cmd := command("echo")
		cmd.Stdin = os.Stdin
		cmd.Stdout = os.Stdout
		process, err := child.Start(cmd, child.Options{})
		if err != nil {
			panic(err)
		}
		process.Wait()
		return
	case "ignore-signal":
		signal.Ignore(syscall.SIGTERM)
	case "leave-child", "keep-child", "keep-child-in-new-session":
		cmd := command("echo")
		cmd.Stdin = os.Stdin
		cmd.Stdout = os.Stdout
		if role == "keep-child-in-new-session" {
			cmd.SysProcAttr = newSession()
		}
		if err := cmd.Start(); err != nil {
			panic(err)
		}
		if role != "leave-child" {
			_ = cmd.Wait()
		}
		return
	}
	fmt.Println("ready")
	_, _ = io.Copy(os.Stdout, os.Stdin)
}

func command(role string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

// A program is a supervised process, with the test's ends of its standard streams.
type program struct {
	*child.Process
	pid    int
	input  *os.File
	output *bufio.Reader
}

// start starts a program, and waits until it is ready or its tree has ended.
func start(t *testing.T, role string, options child.Options) *program {
	t.Helper()
	stdin, input := pipe(t)
	output, stdout := pipe(t)
	cmd := command(role)
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	process, err := child.Start(cmd, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(process.Close)
	stdout.Close()
	p := &program{Process: process, pid: cmd.Process.Pid, input: input, output: bufio.NewReader(output)}
	_, _ = p.output.ReadString('\n')
	return p
}

func pipe(t *testing.T) (reader, writer *os.File) {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		reader.Close()
		writer.Close()
	})
	return reader, writer
}

// awaitTreeEnd returns when no process holds the program's output open. If one survives, the test times out.
func (p *program) awaitTreeEnd() { _, _ = io.Copy(io.Discard, p.output) }

// echoes reports whether some process of the program's tree still answers.
func (p *program) echoes() bool {
	fmt.Fprintln(p.input, "hello")
	line, _ := p.output.ReadString('\n')
	return line == "hello\n"
}

var killed = child.Exit{Code: 137, Signaled: true, Killed: true}

func (p *program) expectExit(t *testing.T, want child.Exit) {
	t.Helper()
	if got := p.Wait(); got != want {
		t.Errorf("the exit is %#v, want %#v", got, want)
	}
}

func TestWaitReportsTheExitCode(t *testing.T) {
	p := start(t, "exit", child.Options{})
	if err := p.Watch(t.Context(), child.Limits{}); err != nil {
		t.Error(err)
	}
	p.Kill() // too late to have an effect
	p.expectExit(t, child.Exit{Code: 3})
	if got := fmt.Sprint(p.Wait(), ", ", killed); got != "exit code 3, signal 9" {
		t.Errorf("the exits are printed as %q", got)
	}
}

func TestStartReportsItsFailure(t *testing.T) {
	missing := exec.Command(filepath.Join(t.TempDir(), "missing.exe"))
	if _, err := child.Start(missing, child.Options{}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing program gives %v", err)
	}
	refusal := errors.New("refused")
	refuse := func(*exec.Cmd) error { return refusal }
	if _, err := child.Start(command("exit"), child.Options{Start: refuse}); !errors.Is(err, refusal) {
		t.Errorf("a failing Start gives %v", err)
	}
}

func TestWatchStopsAtEachLimit(t *testing.T) {
	cause := errors.New("enough")
	canceled, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	noDelay := func() time.Duration { return 0 }
	for name, test := range map[string]struct {
		ctx    context.Context
		limits child.Limits
		want   error
	}{
		"deadline": {t.Context(), child.Limits{Deadline: child.NewDeadline(0, noDelay)}, child.ErrDeadline},
		"memory":   {t.Context(), child.Limits{Memory: 1, MemoryPeriod: time.Millisecond}, child.ErrMemory},
		"check":    {t.Context(), child.Limits{Check: func() error { return cause }, CheckPeriod: time.Millisecond}, cause},
		"context":  {canceled, child.Limits{Memory: math.MaxUint64, MemoryPeriod: time.Millisecond}, cause},
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t, "echo", child.Options{})
			if err := p.Watch(test.ctx, test.limits); !errors.Is(err, test.want) {
				t.Errorf("got %v, want %v", err, test.want)
			}
			if !p.echoes() {
				t.Error("Watch has ended the program")
			}
			p.Kill()
			p.expectExit(t, killed)
		})
	}
}

func TestDeadlineDoesNotCountDelays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		delay := time.Hour // from before the deadline was set
		deadline := child.NewDeadline(time.Minute, func() time.Duration { return delay })
		delay += time.Second
		for range deadline.C {
			if deadline.Expired() {
				break
			}
		}
		if got := time.Since(began); got != time.Minute+time.Second {
			t.Errorf("the deadline passed after %v", got)
		}
	})
}

func TestInterruptKillsAfterTheGracePeriod(t *testing.T) {
	p := start(t, "ignore-signal", child.Options{})
	p.Interrupt(syscall.SIGTERM, time.Millisecond)
	p.expectExit(t, killed)
}

func TestKillEndsTheTree(t *testing.T) {
	for _, role := range []string{"keep-child", "keep-child-in-new-session"} {
		p := start(t, role, child.Options{})
		p.Kill()
		p.expectExit(t, killed)
		p.awaitTreeEnd()
	}
}

func TestProgramEndsWhenItsSupervisorIsKilled(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("macOS cannot end a program with its parent")
	}
	stdin, _ := pipe(t)
	output, stdout := pipe(t)
	supervisor := command("supervise")
	supervisor.Stdin = stdin
	supervisor.Stdout = stdout
	if err := supervisor.Start(); err != nil {
		t.Fatal(err)
	}
	stdout.Close()
	p := &program{output: bufio.NewReader(output)}
	if line, _ := p.output.ReadString('\n'); line != "ready\n" {
		t.Errorf("the program has printed %q", line)
	}
	if err := supervisor.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = supervisor.Wait() // it reports the kill
	p.awaitTreeEnd()
}

func TestGroupEndsWithTheProgram(t *testing.T) {
	p := start(t, "leave-child", child.Options{})
	p.expectExit(t, child.Exit{})
	p.awaitTreeEnd()
}

func TestKeptOrphansOutliveAnExitButNotAKill(t *testing.T) {
	options := child.Options{KeepOrphans: true}
	p := start(t, "leave-child", options)
	p.expectExit(t, child.Exit{})
	if !p.echoes() {
		t.Error("the child has ended with the program")
	}

	p = start(t, "keep-child", options)
	p.Kill()
	p.expectExit(t, killed)
	p.awaitTreeEnd()
}

func TestProgramDoesNotJoinAnInheritedRecord(t *testing.T) {
	t.Setenv(record.Variable, "/record")
	process, err := child.Start(command("exit-unless-recorded"), child.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer process.Close()
	if exit := process.Wait(); exit.Code != 3 {
		t.Errorf("the program has the variable: %v", exit)
	}
}
