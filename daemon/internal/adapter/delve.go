package adapter

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"net"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// A delveServer is a connection to Delve's own DAP server, which runs in this process on the session's
// debugger. The server renews what it knows of the program only when it resumes the program, which
// it is never asked to do. So each stop gets a new server.
type delveServer struct {
	session    *session.Session
	stopNumber uint64 // the stop that the server is for, or zero if the program was not paused
	conn       net.Conn
	reader     *bufio.Reader // reads conn
}

// askDelve sends Delve a request, and decodes the body of its response into body. It must run on the
// engine's goroutine.
func (a *adapter) askDelve(s *session.Session, command string, arguments, body any) error {
	var stopNumber uint64
	if stop := a.engine.State().Stop; stop != nil {
		stopNumber = stop.Number
	}
	if a.delve == nil || a.delve.session != s || a.delve.stopNumber != stopNumber {
		a.delve.close()
		a.delve = startDelveServer(s, stopNumber)
		// Delve accepts only the default conventions for positions.
		if err := a.delve.ask("initialize", defaultClient, new(any)); err != nil {
			return err
		}
	}
	return a.delve.ask(command, arguments, body)
}

// startDelveServer starts a server, which runs until it is closed.
func startDelveServer(s *session.Session, stopNumber uint64) *delveServer {
	clientEnd, serverEnd := net.Pipe()
	go debugger.ServeDAP(serverEnd, s.Debugger())
	return &delveServer{session: s, stopNumber: stopNumber, conn: clientEnd, reader: bufio.NewReader(clientEnd)}
}

// ask sends the server a request, and decodes the body of its response into body.
func (d *delveServer) ask(command string, arguments, body any) error {
	data, err := json.Marshal(map[string]any{"seq": 1, "type": "request", "command": command, "arguments": arguments})
	if err != nil {
		return err
	}
	// Delve would hang up on a request that it cannot decode.
	if _, err := dap.DecodeProtocolMessage(data); err != nil {
		return err
	}
	// The pipe has no buffer, and Delve may have an event to write before it reads.
	go dap.WriteBaseMessage(d.conn, data) //nolint:errcheck // If the write fails, so does the read.
	return d.readResponse(body)
}

// readResponse skips events until a response comes, and decodes the response's body into body.
func (d *delveServer) readResponse(body any) error {
	for {
		data, err := dap.ReadBaseMessage(d.reader)
		if err != nil {
			return err
		}
		var message struct {
			dap.Response
			Body json.RawMessage
		}
		if err := json.Unmarshal(data, &message); err != nil {
			return err
		}
		if message.Type != "response" {
			continue
		}
		if message.Success {
			return json.Unmarshal(message.Body, body)
		}
		// The body has Delve's full explanation, and Message has only a summary.
		var failure dap.ErrorResponseBody
		if err := json.Unmarshal(message.Body, &failure); err != nil || failure.Error == nil {
			return errors.New(message.Message)
		}
		return errors.New(cmp.Or(failure.Error.Format, message.Message))
	}
}

// close ends the server. It does nothing if d is nil.
func (d *delveServer) close() {
	if d != nil {
		_ = d.conn.Close()
	}
}
