// Package socket accepts websockets from the daemon's own user, and keeps a slow
// client from holding up anyone else.
package socket

import (
	"crypto/subtle"
	"encoding/json"
	"io"
	"iter"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// Guard lets through only requests that have the token, and come from no web page.
func Guard(token, port string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		offered, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !ok {
			offered = r.URL.Query().Get("token")
		}
		switch origin := r.Header["Origin"]; {
		case r.Host != net.JoinHostPort("127.0.0.1", port) && r.Host != net.JoinHostPort("localhost", port):
			http.Error(w, "the Host header names another host", http.StatusForbidden)
		case len(origin) > 1 || len(origin) == 1 && origin[0] != "http://"+r.Host:
			http.Error(w, "the Origin header names another site", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(offered), []byte(token)) != 1:
			http.Error(w, "the token is missing or wrong", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

const (
	// maxBacklog is how many bytes a client may leave unread before it is dropped.
	maxBacklog = 16 << 20
	// farewell is how long a client has to read its last messages.
	farewell = time.Second
)

// A Conn carries one JSON value in each message. One goroutine may read it, and any may send.
type Conn struct {
	ws      *websocket.Conn
	wake    chan struct{}
	flushed chan struct{}

	mu      sync.Mutex
	queue   [][]byte
	backlog int
	closing bool
}

// Accept turns a request into a connection. If it fails, it has answered the request.
func Accept(w http.ResponseWriter, r *http.Request) (*Conn, error) {
	ws, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(api.MaxMessage)
	// The answer to a close comes last, so a client knows that its leaving has taken effect.
	ws.SetCloseHandler(func(int, string) error { return nil })
	c := &Conn{ws: ws, wake: make(chan struct{}, 1), flushed: make(chan struct{})}
	go c.write() // until Close, or a failure
	return c, nil
}

// Messages yields what the client sends, until it leaves or done is closed.
func (c *Conn) Messages(done <-chan struct{}) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		finished := make(chan struct{})
		defer close(finished)
		go func() {
			select {
			case <-done:
				_ = c.ws.NetConn().SetReadDeadline(time.Now())
			case <-finished:
			}
		}()
		for {
			if _, data, err := c.ws.ReadMessage(); err != nil || !yield(data) {
				return
			}
		}
	}
}

// Send queues a message. It never blocks.
func (c *Conn) Send(message any) {
	data, err := json.Marshal(message)
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.closing:
	case err != nil || c.backlog > maxBacklog:
		c.queue, c.closing = nil, true
		_ = c.ws.NetConn().Close()
	default:
		c.queue, c.backlog = append(c.queue, data), c.backlog+len(data)
	}
	c.signal()
}

func (c *Conn) signal() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (c *Conn) write() {
	defer close(c.flushed)
	defer c.ws.Close()
	for closing := false; !closing; {
		<-c.wake
		c.mu.Lock()
		queue := c.queue
		c.queue, closing = nil, c.closing
		c.mu.Unlock()
		for _, data := range queue {
			if c.ws.WriteMessage(websocket.TextMessage, data) != nil {
				return
			}
			c.mu.Lock()
			c.backlog -= len(data)
			c.mu.Unlock()
		}
	}
	_ = c.ws.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""))
	// To close a socket with input unread would discard what the client has yet to read.
	_ = c.ws.NetConn().SetReadDeadline(time.Now().Add(farewell / 10))
	_, _ = io.Copy(io.Discard, c.ws.NetConn())
}

// Close sends what is queued, and ends the connection. Reading must be over.
func (c *Conn) Close() {
	c.mu.Lock()
	c.closing = true
	c.signal()
	c.mu.Unlock()
	defer time.AfterFunc(farewell, func() { _ = c.ws.NetConn().Close() }).Stop()
	<-c.flushed
}
