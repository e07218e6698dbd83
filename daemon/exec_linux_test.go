package daemon_test

import (
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

func TestClientsHearOfASearchThatExecEnds(t *testing.T) {
	config := program("exec", "/bin/sh", "-c", ":")
	config.Options.Dir, config.Linger = "../cmd/rtsearch/testdata/process", true
	d := listen(t, config)
	u := dial(t, d, client.Dialer{})
	u.do(api.MethodStart, api.StartParams{Paused: true})

	editor, err := client.Dialer{}.DialDAP(t.Context(), d.Endpoint)
	if err != nil {
		t.Fatal(err)
	}
	defer editor.Close()
	_ = editor.SetReadDeadline(time.Now().Add(time.Minute))
	until := func(event string) (m dapMessage) {
		for m.Event != event {
			if err := editor.ReadJSON(&m); err != nil {
				t.Fatalf("there is no event %q: %v", event, err)
			}
		}
		return m
	}
	for _, command := range []string{"initialize", "attach", "configurationDone"} {
		_ = editor.WriteJSON(map[string]any{"seq": 1, "type": "request", "command": command}) // the read fails too
	}
	until("stopped")

	const cause = "replaced itself with exec"
	u.refused(api.MethodFind, find("absent"), api.CodeReplaced, cause)
	if output := until("output").Body; !strings.Contains(string(output), cause) {
		t.Errorf("the editor is told %s", output)
	}
}
