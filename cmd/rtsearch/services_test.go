//go:build linux

// The tests in this file follow a text from one service into another. Package answer tests when it does so.

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

// in returns a reader that works in a subfolder of r's folder.
func (r reader) in(folder string) reader {
	r.dir = filepath.Join(r.dir, folder)
	return r
}

// startService starts the server of r's module in the background. It returns the daemon's endpoint, and the server's URL.
func (r reader) startService(args string) (endpoint api.Endpoint, url string) {
	started := r.runLine("rtsearch run --detach --json -- "+args, 0, `"listening"`)
	r.Cleanup(func() { r.runLine("rtsearch stop || true", 0, ``) })
	must(r.T, json.Unmarshal([]byte(regexp.MustCompile(`\{"event":"listening".*`).FindString(started)), &endpoint))
	output := startOnTerminal(r.T, r.dir, inShell("tail -n +1 -f "+logOf(started))).expect(`open at \S+\s`)
	return endpoint, regexp.MustCompile(`http://127\S+`).FindString(output)
}

// followServices is the chapter of the manual on two services, which are in separate modules.
func followServices(r reader) {
	const text = "Today: leek soup with fresh bread"
	r.dir = copyOf(r.T, "testdata/services")
	kitchen, menu := r.in("kitchen"), r.in("menu")
	_, kitchenURL := kitchen.startService("")
	endpoint, menuURL := menu.startService(kitchenURL)
	page, err := http.Get(menuURL)
	must(r.T, err)
	defer page.Body.Close()
	_, err = io.ReadAll(page.Body)
	must(r.T, err)

	answer := menu.runShown(`rtsearch where "`+text+`"`, 0, `(?s)\n../kitchen/main.go:12: in kitchen, .*`+
		`1  menu +main.go:21 .*2  kitchen +../kitchen/main.go:12 .*kitchen → menu  an HTTP response  ../kitchen/main.go:12 → main.go:20\n`)
	menu.runLine(`rtsearch where --html page.html "`+text+`" && cat page.html`, 0, `From <b>kitchen</b> at .*main.go:12.*through an HTTP response`)
	menu.runShown(`rtsearch where --services none "leek soup with fresh bread"`, 0, `\nmain.go:20: takes the text from an HTTP body`)
	menu.runLine(`rtsearch where --services . "leek soup with fresh bread"`, 0, `\nmain.go:20: `)
	menu.runLine(`rtsearch where --services bar soup`, exitTrouble, `^rtsearch: there is no record of "bar"; the names are: kitchen menu\n$`)
	kitchen.runLine(`rtsearch where "`+text+`"`, exitNotFound, `from the record of kitchen`)
	kitchen.runShown(`rtsearch where --services ../menu "`+text+`"`, 0, `(?s)from the record of menu.*\nmain.go:12: in kitchen, `)
	// The kitchen has these very words too, and its record is asked first.
	kitchen.runLine(`rtsearch where --services menu "leek soup with fresh bread"`, 0, `kitchen → menu`)
	r.runLine(`rtsearch where --json "`+text+`"`, 0, `"hops":\[\{"from":\{"service":"kitchen",.*"find":"cd \./kitchen && rtsearch find `)

	c, err := client.Dialer{}.Dial(r.Context(), endpoint)
	must(r.T, err)
	defer c.Close()
	result, err := c.Where(r.Context(), text)
	must(r.T, err)
	best := result.Answers[0]
	if best.Service != "kitchen" || best.Line != 12 || best.Pause.Run == nil || result.Next != 0 {
		r.Fatalf("the API answers %+v", result)
	}
	if _, err := c.Do(r.Context(), api.MethodBack, api.BackParams{Pause: best.Pause}); err == nil || !strings.Contains(err.Error(), "another program") {
		r.Errorf("the menu's daemon answers a pause in the kitchen with %v", err)
	}

	stopVisiting := r.keepVisiting(menuURL)
	menu.runLine(regexp.MustCompile(`cd \.\./kitchen && rtsearch find .*`).FindString(answer), 0, `main.go:12:\d+: match in main.dish`)
	kitchen.runLine("rtsearch continue", 0, ``)
	stopVisiting()
	kitchen.runLine("rtsearch stop", 0, ``)
	menu.runLine(`rtsearch where "leek soup"`, 0, `\n../kitchen/main.go:12: in kitchen, `)
}

func TestWhereInAModuleBelowTheFolderOfACommand(t *testing.T) {
	t.Parallel()
	greeter := copyOf(t, "testdata/greeter")
	r := reader{T: t, dir: filepath.Dir(greeter), env: append(isolatedEnv(t, greeter), "GREETER="+greeter)}
	r.runLine(`echo Ann | rtsearch exec -- sh -c 'cd "$GREETER" && go run .'`, 0, `hello, Ann!`)
	r.runLine(`cd "$GREETER" && rtsearch where "hello, Ann!"`, 0, `from the record of the last run of \S+, .*\nmain.go:10: `)
	r.runLine(`mkdir other && cd other && go mod init other && rtsearch where "hello, Ann!"`, exitTrouble, `there is no record of a run`)
}

func TestServicesOnGRPCAndPostgreSQL(t *testing.T) {
	if !*long {
		t.Skip("the test needs -long")
	}
	r := reader{T: t, dir: "testdata/libraries"}
	r.env = append(isolatedEnv(t, r.dir), startPostgreSQL(t)...)
	r.env = append(r.env, "NOTES="+filepath.Join(t.TempDir(), "notes"))
	r.runLine(`rtsearch build -o "$NOTES" ./notes && rtsearch run --name loader --exec "$NOTES" -- load`, 0, ``)
	r.runLine(`rtsearch run --detach --name server --exec "$NOTES" -- serve "$SOCKET.grpc"`, 0, ``)
	defer r.runLine("rtsearch stop", 0, ``)
	r.runLine(`rtsearch run --name client --exec "$NOTES" -- ask "$SOCKET.grpc"`, 0, `Sorry`)

	const byMessage, byStatus = "server → client +a gRPC message", "server → client +a gRPC status"
	const byTable = "loader → server +the table notes.*" + byMessage
	for _, c := range []struct{ text, service, line, route string }{
		{"welcome to the depot", "server", "welcome to", byMessage},
		{"door 5 was left open", "loader", "door %d", byTable},
		{"the night shift has gone home", "loader", `"shift"`, byTable},
		{"desc = nobody has left a note on figs", "server", "nobody has", byStatus},
		{"Sorry, nobody has left a note on figs!", "server", "nobody has", "client → server +a gRPC message.*" + byStatus},
	} {
		pattern := fmt.Sprintf(`(?s)\nnotes/main.go:\d+: in %s, [^\n]*\n[^\n]*%s.*%s`, c.service, c.line, c.route)
		r.runLine(fmt.Sprintf("rtsearch where --name client '%s'", c.text), 0, pattern)
	}
}
