package daemon_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

// raw opens a websocket, and reads the state that greets it.
func raw(t *testing.T, d *daemon.Daemon) *websocket.Conn {
	t.Helper()
	ws, _, err := websocket.DefaultDialer.Dial(d.Endpoint.URL+"?token="+d.Endpoint.Token, nil)
	if err == nil {
		_, _, err = ws.ReadMessage()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ws.Close() })
	return ws
}

func TestWhoMayConnect(t *testing.T) {
	d := listen(t, program("step"))
	address, err := url.Parse(d.Endpoint.URL)
	if err != nil || address.Hostname() != "127.0.0.1" {
		t.Fatalf("the daemon listens at %s", d.Endpoint.URL)
	}
	bearer := "Bearer " + d.Endpoint.Token
	for _, test := range []struct {
		token, header, value string
		want                 int
	}{
		{bearer, "", "", http.StatusSwitchingProtocols},
		{bearer, "Host", "localhost:" + address.Port(), http.StatusSwitchingProtocols},
		{bearer, "Origin", "http://" + address.Host, http.StatusSwitchingProtocols},
		{"", "", "", http.StatusUnauthorized},
		{"Bearer ", "", "", http.StatusUnauthorized},
		{bearer[:len(bearer)-1], "", "", http.StatusUnauthorized},
		{bearer, "Origin", "https://example.com", http.StatusForbidden},
		{bearer, "Origin", "http://127.0.0.1:1", http.StatusForbidden},
		{bearer, "Origin", "null", http.StatusForbidden},
		{bearer, "Host", "example.com:" + address.Port(), http.StatusForbidden},
	} {
		for _, path := range []string{api.Path, api.DAPPath} {
			header := http.Header{"Authorization": {test.token}}
			if test.header != "" {
				header.Set(test.header, test.value)
			}
			ws, reply, err := websocket.DefaultDialer.Dial("ws://"+address.Host+path, header)
			if reply == nil || reply.StatusCode != test.want {
				t.Errorf("%s with %+v: %v, %v", path, test, reply, err)
			} else if ws != nil {
				ws.Close()
			}
		}
	}
	later := d.Endpoint
	later.URL = "ws://" + address.Host + "/v2"
	if _, err := (client.Dialer{}).Dial(t.Context(), later); err == nil || !strings.Contains(err.Error(), "serves /v1") {
		t.Errorf("another version gives %v", err)
	}
}

func TestMalformedRequests(t *testing.T) {
	ws := raw(t, listen(t, program("step")))
	const start = `{"jsonrpc":"2.0","id":7,`
	for _, test := range []struct {
		message, id string
		code        int
	}{
		{`{"jsonrpc":`, "null", api.CodeParse},
		{"\xff", "null", api.CodeParse},
		{`[]`, "null", api.CodeInvalidRequest},
		{`null`, "null", api.CodeInvalidRequest},
		{`{"id":7,"method":"status"}`, "7", api.CodeInvalidRequest},
		{`{"jsonrpc":"2.0","id":{},"method":"status"}`, "null", api.CodeInvalidRequest},
		{start + `"method":1}`, "7", api.CodeInvalidRequest},
		{start + `"method":"frob"}`, "7", api.CodeUnknownMethod},
		{start + `"method":"find"}`, "7", api.CodeInvalidParams},
		{start + `"method":"find","params":["a"]}`, "7", api.CodeInvalidParams},
		{start + `"method":"find","params":{"text":"a","regex":true}}`, "7", api.CodeInvalidParams},
		{start + `"method":"find","params":{"text":"(","regexp":true}}`, "7", api.CodeInvalidParams},
		{start + `"method":"find","params":{"text":"a","filter":"old"}}`, "7", api.CodeInvalidParams},
		{start + `"method":"locals"}`, "7", api.CodeState},
	} {
		var reply api.Message
		if err := ws.WriteMessage(websocket.TextMessage, []byte(test.message)); err != nil {
			t.Fatal(err)
		}
		if err := ws.ReadJSON(&reply); err != nil || reply.Error == nil || reply.Error.Code != test.code || string(reply.ID) != test.id {
			t.Errorf("%s gives %+v with id %s, %v; want code %d", test.message, reply.Error, reply.ID, err, test.code)
		}
	}
	// A batch is answered as one, but for its notifications.
	var replies []api.Message
	_ = ws.WriteMessage(websocket.TextMessage, []byte(`[{"jsonrpc":"2.0","method":"status"},1,{"jsonrpc":"2.0","id":"a","method":"status"}]`))
	if err := ws.ReadJSON(&replies); err != nil || len(replies) != 2 || replies[0].Error == nil || replies[1].Result == nil {
		t.Errorf("the batch gives %+v, %v", replies, err)
	}
}

func TestMessageSizeLimit(t *testing.T) {
	d := listen(t, program("step"))
	ws := raw(t, d)
	largest := fmt.Appendf(nil, "%*s", api.MaxMessage/2, `{"jsonrpc":"2.0","id":1,"method":"status"}`)
	largest = fmt.Appendf(largest, "%*s", api.MaxMessage/2, "")
	var reply api.Message
	if _ = ws.WriteMessage(websocket.TextMessage, largest); ws.ReadJSON(&reply) != nil || reply.Result == nil {
		t.Errorf("a message at the limit gives %+v", reply)
	}
	_ = ws.WriteMessage(websocket.TextMessage, append(largest, ' '))
	if _, _, err := ws.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseMessageTooBig) {
		t.Errorf("a message past the limit gives %v", err)
	}
	dial(t, d, client.Dialer{}).do(api.MethodStatus, nil)
}

func TestClientThatStopsReadingIsDropped(t *testing.T) {
	d := listen(t, program("ending", "hang"))
	deaf, u := raw(t, d), dial(t, d, client.Dialer{})
	u.do(api.MethodStart, api.StartParams{Paused: true})
	// Each state holds the query, in which JSON spends six bytes on each of these.
	const changes = 1500
	for i := range changes {
		u.do(api.MethodFind, watch(fmt.Sprint(strings.Repeat("\x01", 4000), i)))
	}
	u.do(api.MethodStop, nil)
	received := 0
	for ; ; received++ {
		if _, _, err := deaf.ReadMessage(); websocket.IsCloseError(err, websocket.CloseNormalClosure) {
			t.Fatal("it was served to the end")
		} else if err != nil {
			break
		}
	}
	if received >= changes {
		t.Errorf("it has all %d messages", received)
	}
}

func TestStateFile(t *testing.T) {
	d := listen(t, program("step"))
	cache, _ := os.UserCacheDir()
	folder := filepath.Join(cache, "rtsearch", "run")
	files, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	if len(files) != 1 {
		t.Fatalf("the state files are %q", files)
	}
	for _, path := range []string{folder, files[0]} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("others may read %s: %v, %v", path, info.Mode(), err)
		}
	}
	data, _ := os.ReadFile(files[0])
	var stored struct {
		Version int
		api.Endpoint
	}
	if json.Unmarshal(data, &stored) != nil || stored.Version != 1 || stored.Endpoint != d.Endpoint {
		t.Errorf("the state file holds %s", data)
	}
	if found, err := client.Lookup("testdata/kinds/lib", ""); err != nil || found != d.Endpoint {
		t.Errorf("in its module, Lookup = %+v, %v", found, err)
	}
	if found, err := client.List("."); err != nil || len(found) != 0 {
		t.Errorf("in another module, List = %+v, %v", found, err)
	}

	// A file that outlives its daemon is stale, even if its process id is in use.
	d.Close()
	if err := os.WriteFile(files[0], data, 0o600); err != nil {
		t.Fatal(err)
	}
	found, err := client.List("testdata")
	if left, _ := filepath.Glob(filepath.Join(folder, "*.*")); err != nil || len(found) != 0 || len(left) != 0 {
		t.Errorf("List = %+v, %v, and leaves %q", found, err, left)
	}
}
