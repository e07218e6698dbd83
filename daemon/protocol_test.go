package daemon_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

// dialRaw opens a plain websocket to the API, and reads the first state.
func dialRaw(t *testing.T, d *daemon.Daemon) *websocket.Conn {
	t.Helper()
	ws, _, err := websocket.DefaultDialer.Dial(d.Endpoint.URL+"?token="+d.Endpoint.Token, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ws.Close() })
	if _, _, err := ws.ReadMessage(); err != nil {
		t.Fatal(err)
	}
	return ws
}

// exchange sends a message on a plain websocket, and decodes the next message from the daemon into reply.
func exchange(t *testing.T, ws *websocket.Conn, message string, reply any) {
	t.Helper()
	if err := ws.WriteMessage(websocket.TextMessage, []byte(message)); err != nil {
		t.Fatal(err)
	}
	if err := ws.ReadJSON(reply); err != nil {
		t.Fatalf("%.80s: %v", message, err)
	}
}

func TestConnectionNeedsTheTokenAndALocalOrigin(t *testing.T) {
	d := listen(t, fromSource("step"))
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
	otherVersion := d.Endpoint
	otherVersion.URL = "ws://" + address.Host + "/v2"
	if _, err := (client.Dialer{}).Dial(t.Context(), otherVersion); err == nil || !strings.Contains(err.Error(), "serves /v1") {
		t.Errorf("another version gives %v", err)
	}
}

func TestMalformedRequestsGetTheirErrorCodes(t *testing.T) {
	ws := dialRaw(t, listen(t, fromSource("step")))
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
		exchange(t, ws, test.message, &reply)
		if reply.Error == nil || reply.Error.Code != test.code || string(reply.ID) != test.id {
			t.Errorf("%s gives %+v with id %s; want code %d", test.message, reply.Error, reply.ID, test.code)
		}
	}
}

func TestBatchIsAnsweredInOneMessage(t *testing.T) {
	ws := dialRaw(t, listen(t, fromSource("step")))
	// The first request has no id, so it gets no response. The second is malformed.
	const batch = `[{"jsonrpc":"2.0","method":"status"},1,{"jsonrpc":"2.0","id":"a","method":"status"}]`
	var replies []api.Message
	exchange(t, ws, batch, &replies)
	if len(replies) != 2 || replies[0].Error == nil || replies[1].Result == nil {
		t.Errorf("the batch gives %+v", replies)
	}
}

func TestMessageSizeLimit(t *testing.T) {
	d := listen(t, fromSource("step"))
	ws := dialRaw(t, d)
	const request = `{"jsonrpc":"2.0","id":1,"method":"status"}`
	largest := request + strings.Repeat(" ", api.MaxMessage-len(request))
	var reply api.Message
	exchange(t, ws, largest, &reply)
	if reply.Result == nil {
		t.Errorf("a message at the limit gives %+v", reply)
	}
	_ = ws.WriteMessage(websocket.TextMessage, []byte(largest+" ")) // The daemon may hang up during the write.
	if _, _, err := ws.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseMessageTooBig) {
		t.Errorf("a message past the limit gives %v", err)
	}
	dial(t, d).do(api.MethodStatus, nil) // Other clients are still served.
}

func TestClientThatStopsReadingIsDropped(t *testing.T) {
	d := listen(t, prebuilt(t, "ending", "hang"))
	stalled := dialRaw(t, d)
	c := dial(t, d)
	c.do(api.MethodStart, api.StartParams{Paused: true})
	// Each state holds the query, and JSON spends six bytes on each of its control characters.
	// So these states add up to twice the backlog that a client may have.
	const changes = 1500
	for i := range changes {
		c.do(api.MethodFind, findAsync(fmt.Sprint(strings.Repeat("\x01", 4000), i)))
	}
	c.do(api.MethodStop, nil)
	received := 0
	for {
		_, _, err := stalled.ReadMessage()
		if websocket.IsCloseError(err, websocket.CloseNormalClosure) {
			t.Fatal("the stalled client was served to the end")
		}
		if err != nil {
			break
		}
		received++
	}
	if received >= changes {
		t.Errorf("the stalled client has all %d messages", received)
	}
}
