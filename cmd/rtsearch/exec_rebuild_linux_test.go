// The tests in this file search a copy of the shop while it is edited, and rebuilt by a command of the user's.

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

const airVersion = "v1.67.4"

func TestSearchSurvivesTheRebuildsOfAir(t *testing.T) {
	if !*long {
		t.Skip("installs air; needs -long")
	}
	t.Parallel()
	w := newWorkspace(t, copyOf(t, filepath.Join(repositoryRoot, "examples", "shop")))
	tools := t.TempDir()
	if output, err := w.command("env", "GOBIN="+tools, "go", "install", "github.com/air-verse/air@"+airVersion).CombinedOutput(); err != nil {
		t.Fatalf("cannot install air: %v\n%s", err, output)
	}
	shop := w.startShop(filepath.Join(tools, "air"), "--", "-addr", "127.0.0.1:0")
	shop.searchThroughRebuild("tmp/main", func(int) {})
}

// shopMakefile strips the binary, and has flags of its own for both the linker and the compiler.
const shopMakefile = `run: bin/shop
	bin/shop -addr 127.0.0.1:0
bin/shop: $(wildcard *.go)
	go build -ldflags '-s -w -X main.release=r7' -gcflags '-e' -o $@ .
`

func TestSearchSurvivesTheRebuildsOfMake(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, copyOf(t, filepath.Join(repositoryRoot, "examples", "shop")))
	const release = "package main\n\nvar release string\n\nfunc init() { println(\"release\", release) }\n"
	must(t, os.WriteFile(filepath.Join(w.dir, "Makefile"), []byte(shopMakefile), 0o600))
	must(t, os.WriteFile(filepath.Join(w.dir, "release.go"), []byte(release), 0o600))
	shop := w.startShop("sh", "-c", "make; make")
	// This signal has no effect on a paused process, until the daemon lets that go.
	shop.searchThroughRebuild("bin/shop", func(pid int) { must(t, syscall.Kill(pid, syscall.SIGTERM)) })
	if log := readFile(t, shop.log); strings.Count(log, "release r7") != 2 {
		t.Errorf("the Makefile's -ldflags were lost:\n%s", log)
	}
}

func TestStatusShowsWhereTheLineOfAQueryHasMoved(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, copyOf(t, "testdata/greeter"))
	w.detach("exec", "--lazy", "--", "sh", "-c", "{ echo; cat main.go; } >edited && mv edited main.go && echo Ann | go run .")
	line := w.lineWith("main.go", "hello")
	w.call(w.dial(), api.MethodFind, api.FindParams{Query: api.Query{Text: "hello", At: api.Line{File: filepath.Join(w.dir, "main.go"), Line: line}}})
	want := fmt.Sprintf(`paused \(match\) at main.go:%d [\s\S]*only at +main.go:%[1]d\n`, line+1)
	if status := w.run("status"); !regexp.MustCompile(want).MatchString(status) {
		t.Errorf("the status is\n%s\nwant %s", status, want)
	}
}

// A rebuiltShop is the shop under a detached exec.
type rebuiltShop struct {
	workspace
	client *client.Client
	log    string
}

func (w workspace) startShop(command ...string) rebuiltShop {
	w.Helper()
	w.detach("exec", append([]string{"--"}, command...)...)
	c := w.dial()
	return rebuiltShop{workspace: w, client: c, log: c.State().Log}
}

// searchThroughRebuild sets a search and a mute, edits the source, and expects both in the new build.
// reload is called after the edit with the id of the paused process.
func (s rebuiltShop) searchThroughRebuild(binary string, reload func(pid int)) {
	s.beginSearch(s.client, "Only 3 left") // The first build has only just begun.
	first := s.visitUntilMatch("the shop is open", "strings.ReplaceAll(")
	s.run("mute")
	oldAnswer := s.where("Only 3 left in stock")

	s.edit("locale.go", "package main\n", "package main\n\n// These lines move the others.\n")
	s.edit("main.go", "the shop is open", "a rebuilt store is open")
	reload(first.Process.PID)
	second := s.visitUntilMatch("a rebuilt store is open", `l.Count("stock.low"`) // The line before it is still muted.
	if second.Process.PID == first.Process.PID || second.Match.Edited {
		s.Errorf("the match %+v is not in the new build", second.Match)
	}

	if old := s.where("the shop is open at"); !old.Edited || strings.Contains(old.Excerpt, "rebuilt") {
		s.Errorf("the answer for the old build's output is %+v", old.Place)
	}
	if now := s.where("a rebuilt store is open at"); now.Edited || !strings.Contains(now.Excerpt, "log.Printf") || now.Pause == nil {
		s.Errorf("the answer for the new build's output is %+v, with the pause %+v", now.Place, now.Pause)
	}
	// The pause of an answer from the old build leads to the same line in the new one.
	s.call(s.client, api.MethodBack, api.BackParams{Pause: oldAnswer.Pause, Prepare: true})
	if at := s.client.State().Query.At; at.File != oldAnswer.Pause.File || at.Line != oldAnswer.Pause.Line+2 {
		s.Errorf("the pause %+v has become a search at %+v", oldAnswer.Pause, at)
	}

	if output := s.run("stop"); !strings.Contains(output, "these binaries have probes") || !strings.Contains(output, binary) {
		s.Errorf("stop says %q, want it to list %s", output, binary)
	}
	pollUntil(s.T, "the shop is gone", func() bool { return syscall.Kill(second.Process.PID, 0) != nil })
}

// visitUntilMatch waits until the shop greets, loads a page, and expects a match on the line of locale.go that has some code.
func (s rebuiltShop) visitUntilMatch(greeting, code string) *api.Stop {
	s.Helper()
	var address []string
	pattern := regexp.MustCompile(greeting + ` at (\S+)\n`)
	pollUntil(s.T, "the log says "+greeting, func() bool {
		address = pattern.FindStringSubmatch(readFile(s.T, s.log))
		return address != nil
	})
	matches := s.client.State().Matches
	go func() {
		if reply, err := http.Get(address[1] + "/products/kettle"); err == nil { // The shop is killed during the request.
			reply.Body.Close()
		}
	}()
	ctx, cancel := context.WithTimeout(s.Context(), hangTimeout)
	defer cancel()
	state, err := s.client.Await(ctx, func(state *api.State) bool { return state.Matches > matches })
	must(s.T, err)
	if got, want := fmt.Sprint(filepath.Base(state.Stop.Match.File), state.Stop.Match.Line), fmt.Sprint("locale.go", s.lineWith("locale.go", code)); got != want {
		s.Fatalf("the match is at %s, want %s", got, want)
	}
	return state.Stop
}

// where returns the best answer for a text, which must have been shown.
func (s rebuiltShop) where(text string) (answer api.Answer) {
	s.Helper()
	for line := range strings.Lines(s.run("where", "--json", text)) {
		if strings.HasPrefix(line, `{"event":"answer"`) {
			must(s.T, json.Unmarshal([]byte(line), &answer))
			return answer
		}
	}
	s.Fatalf("there is no answer for %q", text)
	return answer
}

// edit replaces a text in a file of the shop.
func (s rebuiltShop) edit(file, old, replacement string) {
	s.Helper()
	text := strings.Replace(readFile(s.T, s.dir, file), old, replacement, 1)
	must(s.T, os.WriteFile(filepath.Join(s.dir, file), []byte(text), 0o600))
}
