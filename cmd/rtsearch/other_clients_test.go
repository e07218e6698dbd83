//go:build unix

// The tests in this file check what a search says when something else has moved, stopped or restarted its
// program.

package main

import (
	"encoding/json"
	"os/exec"
	"regexp"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

func TestPromptFollowsOtherClients(t *testing.T) {
	t.Parallel()
	tty := startGreeter(t, nil, "Ann")
	tty.enter("Ann", `main.go:20:27: match`)
	tty.enter("", `main.go:21:11: match`)
	tty.send("half a comm")
	tty.expect("half a comm")
	tty.startBeside("next")
	tty.expectPrompt(`main.go:22:6: match`)
	tty.enter("print name", `name = "Ann"`)

	// The terminal goes back to the program.
	tty.startBeside("continue")
	tty.expect(`hello, Ann!\r\nname\? `)
	tty.send("Bob\r")
	tty.expect(`hello, Bob!\r\nname\? `)
	tty.startBeside("stop")
	tty.expectExit(0)
}

func TestPromptSaysThatItsSearchWasTaken(t *testing.T) {
	t.Parallel()
	tty := startGreeter(t, nil, "absent")
	tty.startBeside("stop")
	tty.expect(`the search for "absent" was cut short`)
	tty.expectExit(2)
}

func TestPromptSaysThatContinueDidNotSearch(t *testing.T) {
	t.Parallel()
	tty := startGreeter(t, nil, "Ann")
	tty.send(ctrlC)
	tty.expectPrompt(`Paused`)
	tty.send("continue\rAnn\r")
	tty.expect(`hello, Ann!`)
	tty.send(ctrlD)
	tty.expect(`nothing was searched after 'continue'`)
	tty.expectExit(1)
}

func TestMuteFollowsItsLineThroughARestart(t *testing.T) {
	t.Parallel()
	dir := copyOf(t, "testdata/greeter")
	tty := startGreeterIn(t, dir, nil, "hello, Ann")
	tty.enter("Ann", `main.go:10:10: match`)
	tty.enter("mute", `1 line muted`)
	editMain(t, dir, "package main\n", "package main\n\n// One line.\n")
	tty.send("restart\r")
	tty.expect(`name\? `)
	tty.enter("Ann", `main.go:13:15: match in main.greet\r`)

	editMain(t, dir, `"hello, " +`, `"hello" + ", " +`)
	tty.send("restart\r")
	tty.expect(`the mute of \S+main.go:12 is dropped(?s:.*)name\? `)
	tty.enter("Ann", `main.go:12:10: match in main.greet \(origin\)`)
	tty.send("quit\r")
	tty.expectExit(0)
}

func TestRestartTakesASearchAway(t *testing.T) {
	t.Parallel()
	host := startOnTerminal(t, "testdata/greeter", nil, "run", "--json")
	listening := regexp.MustCompile(`\{.*\}`).FindString(host.expect(`"program":\d+\}`))
	var endpoint api.Endpoint
	must(t, json.Unmarshal([]byte(listening), &endpoint))
	other, err := client.Dialer{}.Dial(t.Context(), endpoint)
	must(t, err)
	defer other.Close()
	waiting := startOnTerminal(t, "testdata/greeter", func(cmd *exec.Cmd) { cmd.Env = host.cmd.Env }, "find", "absent")
	_, err = other.Await(t.Context(), func(state *api.State) bool { return state.Searching })
	must(t, err)
	_, err = other.Do(t.Context(), api.MethodRestart, nil)
	must(t, err)
	waiting.expect(`another client has restarted the program`)
	waiting.expectExit(2)
	host.send(ctrlD)
	host.expectExit(0)
}
