package socket

import (
	"encoding/json"
	"io"
	"iter"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/rtsearch/rtsearch/daemon/api"
)

const (
	// maxBacklog is how many bytes may wait to be written to a client before it is disconnected.
	maxBacklog = 16 << 20
	// closeTimeout is how long Close gives a client to read its last messages.
	closeTimeout = time.Second
	// drainTimeout is how long input is read and discarded after the last message has been written.
	drainTimeout = closeTimeout / 10
)

// A Conn is a websocket connection that carries one JSON value in each message.
// Only one goroutine may read from it, but any goroutine may send. Sent messages go
// into a queue, which a goroutine called the writer empties.
type Conn struct {
	ws         *websocket.Conn
	wake       chan struct{} // tells the writer that queue or closing has changed
	writerDone chan struct{} // closed when the writer has closed the connection

	mu      sync.Mutex // guards the fields below
	queue   [][]byte   // encoded messages that the writer has not taken yet
	backlog int        // the number of bytes that have been queued but not yet written
	closing bool       // whether Send has stopped accepting messages
}

// Accept upgrades an HTTP request to a websocket connection, which the caller must close.
// If Accept fails, it has already replied to the request.
func Accept(w http.ResponseWriter, r *http.Request) (*Conn, error) {
	ws, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(api.MaxMessage)
	// The default handler would answer a client's close message at once. Leaving the answer
	// to Close tells the client that the daemon has finished handling the disconnection.
	ws.SetCloseHandler(func(int, string) error { return nil })
	c := &Conn{ws: ws, wake: make(chan struct{}, 1), writerDone: make(chan struct{})}
	go c.runWriter()
	return c, nil
}

// Messages yields each message from the client, until the client disconnects or done is closed.
func (c *Conn) Messages(done <-chan struct{}) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		finished := make(chan struct{})
		defer close(finished)
		go func() {
			select {
			case <-done:
				// This interrupts ReadMessage, and leaves the connection open for writing.
				_ = c.ws.NetConn().SetReadDeadline(time.Now())
			case <-finished:
			}
		}()
		for {
			_, data, err := c.ws.ReadMessage()
			if err != nil || !yield(data) {
				return
			}
		}
	}
}

// Send encodes a message as JSON and queues it. It never waits for the client. If the message
// cannot be encoded, or the client has fallen too far behind, Send disconnects the client.
// After Close, it discards the message.
func (c *Conn) Send(message any) {
	data, err := json.Marshal(message)
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.closing:
	case err != nil || c.backlog > maxBacklog:
		c.queue = nil
		c.closing = true
		_ = c.ws.NetConn().Close()
	default:
		c.queue = append(c.queue, data)
		c.backlog += len(data)
	}
	c.wakeWriter()
}

func (c *Conn) wakeWriter() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// runWriter writes queued messages until the Conn is closing or a write fails.
// It then closes the connection.
func (c *Conn) runWriter() {
	defer close(c.writerDone)
	defer c.ws.Close()
	for closing := false; !closing; {
		<-c.wake
		c.mu.Lock()
		queue := c.queue
		c.queue = nil
		closing = c.closing
		c.mu.Unlock()
		for _, data := range queue {
			if err := c.ws.WriteMessage(websocket.TextMessage, data); err != nil {
				return
			}
			c.mu.Lock()
			c.backlog -= len(data)
			c.mu.Unlock()
		}
	}
	_ = c.ws.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""))
	// Closing a socket that has unread input resets the connection, and the client
	// would lose the messages that it has not read yet.
	_ = c.ws.NetConn().SetReadDeadline(time.Now().Add(drainTimeout))
	_, _ = io.Copy(io.Discard, c.ws.NetConn())
}

// Close writes the queued messages, and closes the connection. It gives up on a client that
// does not read them in time. Any loop over [Conn.Messages] must have ended before the call.
func (c *Conn) Close() {
	c.mu.Lock()
	c.closing = true
	c.wakeWriter()
	c.mu.Unlock()
	timer := time.AfterFunc(closeTimeout, func() { _ = c.ws.NetConn().Close() })
	defer timer.Stop()
	<-c.writerDone
}
