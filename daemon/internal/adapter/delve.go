package adapter

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"net"
	"slices"
	"strings"

	"github.com/go-delve/delve/service"
	delvedap "github.com/go-delve/delve/service/dap"
	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A delve is a session of Delve's DAP server on our debugger. It never resumes
// the program, so it never forgets its ids of frames and variables. Each stop
// therefore gets a new one.
type delve struct {
	program *session.Session
	stop    uint64
	conn    net.Conn
	replies *bufio.Reader
}

// ask gives Delve a request, and decodes the body of its response. It runs on the engine's goroutine.
func (a *adapter) ask(s *session.Session, command string, arguments, body any) error {
	var stop uint64
	if state := a.engine.State(); state.Stop != nil {
		stop = state.Stop.Number
	}
	if a.delve == nil || a.delve.program != s || a.delve.stop != stop {
		a.delve.close()
		near, far := net.Pipe()
		a.delve = &delve{program: s, stop: stop, conn: near, replies: bufio.NewReader(near)}
		config := &delvedap.Config{Config: &service.Config{AcceptMulti: true}, StopTriggered: make(chan struct{})}
		go delvedap.NewSession(far, config, s.Debugger()).ServeDAPCodec() // until close
		client := a.client
		client.PathFormat, client.ColumnsStartAt1 = "path", true
		if err := a.delve.ask("initialize", client, new(any)); err != nil {
			return err
		}
	}
	return a.delve.ask(command, arguments, body)
}

func (d *delve) ask(command string, arguments, body any) error {
	data, err := json.Marshal(map[string]any{"seq": 1, "type": "request", "command": command, "arguments": arguments})
	if err != nil {
		return err
	}
	// Delve would hang up on a request that it cannot decode.
	if _, err := dap.DecodeProtocolMessage(data); err != nil {
		return err
	}
	// The pipe has no buffer, and Delve may have an event to write first.
	go dap.WriteBaseMessage(d.conn, data) //nolint:errcheck // the read fails too
	for {
		if data, err = dap.ReadBaseMessage(d.replies); err != nil {
			return err
		}
		var reply struct {
			dap.Response
			Body json.RawMessage
		}
		var failure dap.ErrorResponseBody
		switch err := json.Unmarshal(data, &reply); {
		case err != nil:
			return err
		case reply.Type != "response":
		case reply.Success:
			return json.Unmarshal(reply.Body, body)
		case json.Unmarshal(reply.Body, &failure) == nil && failure.Error != nil:
			return errors.New(cmp.Or(failure.Error.Format, reply.Message))
		default:
			return errors.New(reply.Message)
		}
	}
}

func (d *delve) close() {
	if d != nil {
		_ = d.conn.Close()
	}
}

// variables lets Delve answer, and leaves out those that probes have added.
func (a *adapter) variables(r request) (any, error) {
	var body dap.VariablesResponseBody
	err := a.engine.Inspect(func(s *session.Session) error {
		return s.Limit(func() error { return a.ask(s, r.Command, r.Arguments, &body) })
	})
	body.Variables = slices.DeleteFunc(body.Variables, func(v dap.Variable) bool { return strings.HasPrefix(v.Name, site.NamePrefix) })
	return body, err
}
