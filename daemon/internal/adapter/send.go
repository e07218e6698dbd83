package adapter

import (
	"errors"
	"sync"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/socket"
)

// A sender numbers the messages to a client, and sends them. It is safe for concurrent use.
type sender struct {
	conn *socket.Conn

	mu         sync.Mutex
	lastSeq    int
	holding    bool
	heldEvents []map[string]any
}

// sendResponse sends a response at once, even while events are held.
func (s *sender) sendResponse(response map[string]any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sendLocked(response)
}

// sendEvent sends an event, or keeps it for later while events are held.
func (s *sender) sendEvent(name string, body any) {
	event := map[string]any{"type": "event", "event": name, "body": body}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.holding {
		s.heldEvents = append(s.heldEvents, event)
	} else {
		s.sendLocked(event)
	}
}

// sendWarning sends a message that an editor shows to the user prominently.
func (s *sender) sendWarning(message string) {
	s.sendEvent("output", Warning(message))
}

// Warning returns the body of the event "output" for a message that an editor shows prominently.
func Warning(message string) dap.OutputEventBody {
	return dap.OutputEventBody{Category: "important", Output: "rtsearch: " + message + "\n"}
}

// holdEvents makes events wait until releaseEvents is called.
func (s *sender) holdEvents() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holding = true
}

// releaseEvents sends the events that have been held, and lets later events through.
func (s *sender) releaseEvents() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, event := range s.heldEvents {
		s.sendLocked(event)
	}
	s.heldEvents = nil
	s.holding = false
}

func (s *sender) sendLocked(message map[string]any) {
	s.lastSeq++
	message["seq"] = s.lastSeq
	s.conn.Send(message)
}

// Response returns the response to the request with the given sequence number and command. It reports
// a failure if err is not nil. The caller has to add the response's own "seq".
func Response(requestSeq int, command string, body any, err error) map[string]any {
	response := map[string]any{"type": "response", "request_seq": requestSeq, "command": command, "success": err == nil}
	if err != nil {
		message := errorMessage(err)
		message.ShowUser = command == "launch" || command == "attach" || command == "restart"
		response["message"] = err.Error()
		body = dap.ErrorResponseBody{Error: message}
	}
	if body != nil {
		response["body"] = body
	}
	return response
}

// errorMessage converts an error to DAP's form. Its id is the API's cause if there is one, and
// otherwise the API's code.
func errorMessage(err error) *dap.ErrorMessage {
	// The text goes in a variable, because an editor would take any braces in Format for placeholders.
	message := &dap.ErrorMessage{Id: api.CodeFailed, Format: "{_cause}", Variables: map[string]string{"_cause": err.Error()}}
	coded, ok := errors.AsType[*api.Error](err)
	if !ok {
		return message
	}
	message.Id = coded.Code
	if data := coded.Data; data != nil {
		message.Id = int(data.Cause)
		message.Variables["detail"] = data.Detail
		message.Variables["dir"] = data.Dir
	}
	return message
}
