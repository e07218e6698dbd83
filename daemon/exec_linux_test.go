package daemon_test

import (
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestClientsHearOfASearchThatExecEnds(t *testing.T) {
	config := prebuilt(t, "exec", "/bin/sh", "-c", ":")
	config.Linger = true
	d := listen(t, config)
	c := dial(t, d)
	c.do(api.MethodStart, api.StartParams{Paused: true})
	e := dialEditor(t, d)
	if err := e.attach(t.Context()); err != nil {
		t.Fatal(err)
	}
	// The daemon handles this only after it has begun to send the editor events.
	e.mustRequest(t, "threads", nil)

	const explanation = "replaced itself with exec"
	c.wantError(api.MethodFind, find("absent"), api.CodeReplaced, explanation)
	c.do(api.MethodStop, nil)
	<-e.closed
	if output := e.lastEvent("output"); !strings.Contains(string(output), explanation) {
		t.Errorf("the editor is told %s", output)
	}
}
