// The tests in this file run a probed binary in a container (namespace_linux_test.go), and reach it from the checkout.

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/shell"
)

// kioskBinaries maps the value of GOFLAGS to a function that builds the kiosk on the first call, and returns the binary's path.
var kioskBinaries sync.Map

// buildKiosk builds testdata/container as a Dockerfile would: in a copy that is gone afterwards.
func buildKiosk(t *testing.T, goflags string) string {
	t.Helper()
	w := newWorkspace(t, copyOf(t, "testdata/container"))
	w.env = append(w.env, "GOFLAGS="+goflags)
	first, _ := kioskBinaries.LoadOrStore(goflags, sync.OnceValues(func() (string, error) {
		binary := filepath.Join(sharedDir, "kiosk"+goflags)
		if output, err := w.command("rtsearch", "build", "-o", binary).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%w\n%s", err, output)
		}
		return binary, os.RemoveAll(w.dir)
	}))
	binary, err := first.(func() (string, error))()
	must(t, err)
	return binary
}

// A kiosk is testdata/container in a container, with a checkout of it outside.
type kiosk struct {
	workspace
	inside *container
}

// startKiosk runs the kiosk under 'rtsearch exec', which is the container's first process.
func startKiosk(t *testing.T, im image, goflags string) kiosk {
	t.Helper()
	checkout, err := filepath.EvalSymlinks(copyOf(t, "testdata/container"))
	must(t, err)
	k := kiosk{workspace: newWorkspace(t, checkout)}
	if im.Files == nil {
		self, err := os.Executable()
		must(t, err)
		im.addExecutable("/rtsearch", self)
	}
	im.addExecutable("/app/kiosk", buildKiosk(t, goflags))
	im.Files["/app/data/notice.txt"], _ = filepath.Abs("testdata/container/data/notice.txt")
	im.Dir, im.Command = "/app", []string{"/rtsearch", "exec", "--", "/app/kiosk"}
	k.inside = startContainer(t, im)
	k.inside.expect("ready")
	return k
}

// via returns the flag that leads into the container.
func (k kiosk) via() string { return "--via=" + shell.Join(k.inside.enter()...) }

// place returns the first line of a file of the checkout that holds a text.
func (k kiosk) place(file, text string) api.Line {
	k.Helper()
	return api.Line{File: filepath.Join(k.dir, file), Line: k.lineWith(file, text)}
}

// firstEvent decodes the first JSON event of a kind in some output.
func firstEvent[T any](t *testing.T, output, kind string) (event T) {
	t.Helper()
	for line := range strings.Lines(output) {
		if strings.HasPrefix(line, `{"event":"`+kind+`"`) {
			must(t, json.Unmarshal([]byte(line), &event))
			return event
		}
	}
	t.Fatalf("there is no event %q in:\n%s", kind, output)
	return event
}

// start starts rtsearch in the background, and returns a function that reads up to its next JSON event of a kind.
func (k kiosk) start(args ...string) (_ *exec.Cmd, await func(kind string) string) {
	k.Helper()
	cmd := k.command("rtsearch", args...)
	cmd.Stderr = k.Output()
	stdout, err := cmd.StdoutPipe()
	must(k.T, err)
	must(k.T, cmd.Start())
	k.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
	})
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, 1<<20)
	return cmd, func(kind string) string {
		k.Helper()
		for lines.Scan() {
			if strings.HasPrefix(lines.Text(), `{"event":"`+kind+`"`) {
				return lines.Text()
			}
		}
		k.Fatalf("rtsearch %s has ended with no event %q", args[0], kind)
		return ""
	}
}

// checkAnswers asks for each kind of text of the kiosk, inside and from the checkout.
func (k kiosk) checkAnswers() {
	k.inside.send("Ann")
	k.inside.send("")
	k.inside.expect("refused")
	for _, want := range []struct{ text, file, line string }{
		{"Type your name below", "main.go", "Type your"},
		{"Dogs must wait outside", "main.go", "Dogs"},
		{"The lift is out of order today", "data/notice.txt", "The lift"},
		{"Keep it until you leave the building", "templates/ticket.txt", "Keep it"},
		{"Please come again tomorrow", "farewell.txt", "Please"},
		{"Ann, who is number 1", "ticket/ticket.go", "who is number"},
		{"every visitor needs a name", "ticket/ticket.go", `return "", ErrNoName`},
	} {
		place := k.place(want.file, want.line)
		outside := firstEvent[api.Answer](k.T, k.run("where", k.via(), "--json", want.text), "answer")
		wholeLine := strings.Split(readFile(k.T, place.File), "\n")[place.Line-1]
		if outside.Place != (api.Place{File: place.File, Line: place.Line, Excerpt: wholeLine}) {
			k.Errorf("from outside, the answer for %q is %+v, want %v", want.text, outside.Place, place)
		}
		for _, frame := range outside.Stack {
			if _, err := os.Stat(frame.File); err != nil || frame.Edited {
				k.Errorf("the stack for %q has %+v", want.text, frame)
			}
		}

		enter := k.inside.enter()
		output, err := exec.Command(enter[0], slices.Concat(enter[1:], []string{"where", "--json", want.text})...).CombinedOutput()
		inside := firstEvent[api.Answer](k.T, string(output), "answer")
		if err != nil || !strings.HasSuffix(inside.File, "/"+want.file) || inside.Line != place.Line || inside.Edited {
			k.Errorf("inside, the answer for %q is %+v, %v; want line %d", want.text, inside.Place, err, place.Line)
		}
	}
}

func TestContainerWithoutPtrace(t *testing.T) {
	t.Parallel()
	k := startKiosk(t, image{}, "")
	k.checkAnswers()

	// ssh joins its arguments for a shell, after a banner. The text must not reach that shell.
	ssh := shell.Join("sh", "-c", `printf 'Welcome\nLast login: '; eval "$*"`, "ssh") + " " + shell.Join(k.inside.enter()...)
	const hostile = `Bo'; echo "$(id)" >injected; '`
	k.inside.send(hostile)
	k.inside.expect("tomorrow")
	output := k.run("where", "--via", ssh, hostile+", who is number 2")
	if !strings.Contains(output, "\nticket/ticket.go:") {
		t.Errorf("through a shell, where says:\n%s", output)
	}
	if strings.Contains(output, "rtsearch find") || !strings.Contains(output, "ptrace is forbidden") {
		t.Errorf("where does not say that it cannot pause:\n%s", output)
	}
	k.expectFailure("ptrace", "rtsearch", "pause", k.via())
	k.expectFailure("need -i", "rtsearch", "where", "--via", shell.Join("sh", "-c", `"$@" </dev/null`, "sh")+" "+shell.Join(k.inside.enter()...), "Ann")

	// While connect runs, the commands need no flag. An edit is noticed in the checkout.
	connect, await := k.start(slices.Concat([]string{"connect", "--json", "--"}, k.inside.enter())...)
	await("listening")
	edited := k.place("ticket/ticket.go", "who is number")
	must(t, os.WriteFile(edited.File, []byte("// A new line.\n"+readFile(t, edited.File)), 0o600))
	answer := firstEvent[api.Answer](t, k.run("where", "--json", "Ann, who is number 1"), "answer")
	if answer.File != edited.File || answer.Line != edited.Line || !answer.Edited || !strings.Contains(answer.Excerpt, "who is number") {
		t.Errorf("after an edit, the answer is %+v", answer.Place)
	}
	if answer.Pause != nil {
		t.Errorf("the daemon offers the pause %+v", answer.Pause)
	}
	const loopback = "0100007F:"
	if listeners := k.inside.listeners(); len(listeners) != 1 || !strings.HasPrefix(listeners[0], loopback) {
		t.Errorf("the container listens at %q", listeners)
	}
	pollUntil(t, "only the relay of connect runs", func() bool { return k.inside.countRelays() == 1 })
	k.kill(syscall.SIGKILL, connect.Process.Pid)
	pollUntil(t, "the relay has ended", func() bool { return k.inside.countRelays() == 0 })
	k.expectNoDaemon()

	// An editor joins too, and its console answers.
	editor := k.attachEditor()
	editor.request("configurationDone", nil)
	var result api.WhereResult
	must(t, json.Unmarshal(editor.request("rtsearch/where", api.WhereParams{Text: "Dogs must wait outside"}), &result))
	if want := k.place("main.go", "Dogs"); !result.Found() || result.Answers[0].File != want.File {
		t.Errorf("the editor gets %+v", result.Answers)
	}

	// As the first process, rtsearch reaps orphans, and passes the signal of 'docker stop' on.
	k.inside.send("orphan")
	orphan := k.inside.path("/proc/" + k.inside.expect("the orphan is"))
	pollUntil(t, "the orphan has been reaped", func() bool { _, err := os.Stat(orphan); return err != nil })
	must(t, k.inside.first.Process.Signal(syscall.SIGTERM))
	k.inside.expect("closing")
	_ = k.inside.first.Wait()
	if code := k.inside.first.ProcessState.ExitCode(); code != 7 {
		t.Errorf("the container's exit code is %d, want the kiosk's", code)
	}
	editor.event("terminated")
}

func TestContainerWithPtrace(t *testing.T) {
	t.Parallel()
	startKiosk(t, image{Ptrace: true}, "").checkPauses()
}

// TestContainerAsDocumented has a static rtsearch and -trimpath, each of which compiles the standard library anew.
func TestContainerAsDocumented(t *testing.T) {
	if !*long {
		t.Skip("it needs -long")
	}
	static := filepath.Join(t.TempDir(), "rtsearch")
	build := exec.Command("go", "build", "-o", static, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	k := startKiosk(t, image{Ptrace: true, Files: map[string]string{"/rtsearch": static, os.DevNull: os.DevNull}}, "-trimpath")
	k.checkAnswers()
	k.checkPauses()
}

// checkPauses gives lines of the checkout to the terminal's commands and to an editor.
func (k kiosk) checkPauses() {
	connect, awaitConnect := k.start(slices.Concat([]string{"connect", "--json", "--"}, k.inside.enter())...)
	awaitConnect("listening")
	c := k.dial()
	find := func(input string, args ...string) api.Match {
		k.Helper()
		cmd, await := k.start(slices.Concat([]string{"find", "--json"}, args)...)
		pollUntil(k.T, "the search is on", func() bool { return c.State().Searching || processHasEnded(cmd) })
		k.inside.send(input)
		match := firstEvent[api.Match](k.T, await("match"), "match")
		must(k.T, cmd.Wait())
		k.call(c, api.MethodContinue, nil)
		// The next search must not meet the rest of the kiosk's reply to this input.
		if input == "" {
			k.inside.expect("refused")
		} else {
			k.inside.expect("tomorrow")
		}
		return match
	}
	at := func(line api.Line) string { return fmt.Sprintf("--at=%s:%d", line.File, line.Line) }

	counting := k.place("ticket/ticket.go", "last++")
	if m := find("Cy", at(counting)); m.File != counting.File || m.Line != counting.Line || m.Edited {
		k.Errorf("--at pauses at %+v", m)
	}
	returning := k.place("ticket/ticket.go", `return "", ErrNoName`)
	if m := find("", at(k.place("ticket/ticket.go", "errors.New")), "--failing"); m.Line != returning.Line {
		k.Errorf("--failing pauses at %+v", m)
	}
	keep := k.place("templates/ticket.txt", "Keep it")
	if m := find("Di", at(keep), "Keep it until"); m.Source == nil || m.Source.File != keep.File || m.Source.Line != keep.Line {
		k.Errorf("a template's line pauses at %+v", m.Source)
	}
	muted := k.place("ticket/ticket.go", "who is number")
	k.run("mute", fmt.Sprintf("ticket/ticket.go:%d", muted.Line))
	if m := find("Ed", "who is number"); m.File != filepath.Join(k.dir, "main.go") || !slices.Equal(c.State().Muted, []api.Line{muted}) {
		k.Errorf("with the mutes %v, the search pauses at %+v", c.State().Muted, m)
	}
	k.expectFailure("can be traced only there", "rtsearch", "trace", "Ed")
	must(k.T, connect.Process.Signal(os.Interrupt))
	must(k.T, connect.Wait())
	k.run("status", k.via())

	// A breakpoint in the standard library has the user's line below it.
	goroot, err := k.command("go", "env", "GOROOT").Output()
	must(k.T, err)
	library, err := filepath.EvalSymlinks(filepath.Join(strings.TrimSpace(string(goroot)), "src/text/template/exec.go"))
	must(k.T, err)
	before, _, _ := strings.Cut(readFile(k.T, library), "func (t *Template) execute(")
	editor := k.attachEditor()
	for _, line := range []api.Line{counting, {File: library, Line: strings.Count(before, "\n") + 1}} {
		editor.request("setBreakpoints", dap.SetBreakpointsArguments{Source: dap.Source{Path: line.File}, Breakpoints: []dap.SourceBreakpoint{{Line: line.Line}}})
	}
	editor.request("configurationDone", nil)
	k.inside.send("Flo")
	for _, want := range []string{counting.File, library} {
		var stopped dap.StoppedEventBody
		var stack dap.StackTraceResponseBody
		must(k.T, json.Unmarshal(editor.event("stopped"), &stopped))
		must(k.T, json.Unmarshal(editor.request("stackTrace", dap.StackTraceArguments{ThreadId: stopped.ThreadId}), &stack))
		inMain := func(f dap.StackFrame) bool { return f.Source.Path == filepath.Join(k.dir, "main.go") }
		if stack.StackFrames[0].Source.Path != want || !slices.ContainsFunc(stack.StackFrames, inMain) {
			k.Errorf("the editor stops in %s, want %s", stack.StackFrames[0].Source.Path, want)
		}
		if want != library {
			editor.request("continue", dap.ContinueArguments{ThreadId: stopped.ThreadId})
		}
	}
	// The editor dies while the program is paused.
	k.kill(syscall.SIGKILL, editor.adapter.Process.Pid)
	k.inside.expect("Ticket for Flo")
}

// processHasEnded reports whether a command that has not been waited for has exited.
func processHasEnded(cmd *exec.Cmd) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", cmd.Process.Pid))
	return err != nil || strings.Contains(string(stat), ") Z ")
}

// An editor talks to 'rtsearch dap'.
type editor struct {
	*testing.T
	adapter *exec.Cmd
	write   func(message []byte) error
	output  *bufio.Reader
	events  []editorMessage // those that came while a response was awaited
}

type editorMessage struct {
	Type, Event, Message string
	Success              bool
	Body                 json.RawMessage
}

// attachEditor starts an editor's session with the kiosk.
func (k kiosk) attachEditor() *editor {
	k.Helper()
	e := &editor{T: k.T, adapter: k.command("rtsearch", "dap")}
	input, err := e.adapter.StdinPipe()
	must(k.T, err)
	output, err := e.adapter.StdoutPipe()
	must(k.T, err)
	e.output, e.write = bufio.NewReader(output), func(message []byte) error { return dap.WriteBaseMessage(input, message) }
	must(k.T, e.adapter.Start())
	k.Cleanup(func() {
		input.Close()
		_ = e.adapter.Wait()
	})
	e.request("initialize", map[string]any{"adapterID": "rtsearch"})
	e.request("attach", map[string]any{"via": k.inside.enter()})
	e.event("initialized")
	return e
}

func (e *editor) read() (m editorMessage) {
	e.Helper()
	data, err := dap.ReadBaseMessage(e.output)
	must(e.T, err)
	must(e.T, json.Unmarshal(data, &m))
	return m
}

// request sends a request, which has to succeed, and returns the body of the response.
func (e *editor) request(command string, arguments any) json.RawMessage {
	e.Helper()
	data, _ := json.Marshal(map[string]any{"seq": 1, "type": "request", "command": command, "arguments": arguments})
	must(e.T, e.write(data))
	for {
		switch m := e.read(); {
		case m.Type == "event":
			e.events = append(e.events, m)
		case !m.Success:
			e.Fatalf("%s: %s", command, m.Message)
		default:
			return m.Body
		}
	}
}

// event returns the body of the next event with a name.
func (e *editor) event(name string) json.RawMessage {
	e.Helper()
	for {
		if len(e.events) == 0 {
			e.events = append(e.events, e.read())
		}
		m := e.events[0]
		e.events = e.events[1:]
		if m.Event == name {
			return m.Body
		}
	}
}
