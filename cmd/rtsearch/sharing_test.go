//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

func TestPromptSaysThatItsSearchWasTaken(t *testing.T) {
	tty := greeter(t, nil, "absent")
	tty.beside("stop")
	tty.expect(`the search for "absent" was cut short`)
	tty.exits(2)
}

func TestPromptSaysThatContinueDidNotSearch(t *testing.T) {
	tty := greeter(t, nil, "Ann")
	tty.send(ctrlC)
	tty.answer(`Paused`)
	tty.send("continue\rAnn\r")
	tty.expect(`hello, Ann!`)
	tty.send(ctrlD)
	tty.expect(`nothing was searched after 'continue'`)
	tty.exits(1)
}

func TestMuteFollowsItsLineThroughARestart(t *testing.T) {
	tty := greeter(t, nil, "hello, Ann")
	file := filepath.Join(tty.cmd.Dir, "main.go")
	edit := func(from, to string) {
		if err := os.WriteFile(file, []byte(strings.Replace(read(t, file), from, to, 1)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	tty.do("Ann", `main.go:10:10: match`)
	tty.do("mute", `1 line muted`)
	edit("package main\n", "package main\n\n// One line.\n")
	tty.send("restart\r")
	tty.expect(`name\? `)
	tty.do("Ann", `main.go:13:15: match in main.greet\r`)

	edit(`"hello, " +`, `"hello" + ", " +`)
	tty.send("restart\r")
	tty.expect(`the mute of \S+main.go:12 is dropped(?s:.*)name\? `)
	tty.do("Ann", `main.go:12:10: match in main.greet \(origin\)`)
	tty.send("quit\r")
	tty.exits(0)
}

func TestRestartTakesASearchAway(t *testing.T) {
	t.Parallel()
	host := start(t, "testdata/greeter", nil, "run", "--json")
	var endpoint api.Endpoint
	if err := json.Unmarshal([]byte(regexp.MustCompile(`\{.*\}`).FindString(host.expect(`"program":\d+\}`))), &endpoint); err != nil {
		t.Fatal(err)
	}
	other, err := client.Dialer{}.Dial(t.Context(), endpoint)
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	waiting := start(t, "testdata/greeter", func(cmd *exec.Cmd) { cmd.Env = host.cmd.Env }, "find", "absent")
	if _, err := other.Await(t.Context(), func(state *api.State) bool { return state.Searching }); err != nil {
		t.Fatal(err)
	}
	if _, err := other.Do(t.Context(), api.MethodRestart, nil); err != nil {
		t.Fatal(err)
	}
	waiting.expect(`another client has restarted the program`)
	waiting.exits(2)
	host.send(ctrlD)
	host.exits(0)
}
