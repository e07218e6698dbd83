// Package relay reaches the daemons and the records of another machine, such as a container, through the standard streams of a
// command like "docker exec -i" or ssh.
//
// That command runs 'rtsearch relay' on the other machine, which is the inner end (serve.go, builds.go). The outer end is a [Link]
// (link.go, command.go). A [Proxy] then serves one of the inner daemons on a local port, as if it ran in the checkout (proxy.go).
// protocol.go has what the two ends exchange.
//
// The command gets no argument but constant words, so nothing has to be quoted for a remote shell. The outer end does not trust
// the inner one: it sends no source, takes no request, and passes each message through package pathmap.
//
// This package is part of rtsearch's implementation, and is not for import by other modules.
package relay

import (
	"bufio"
	"encoding/json"
	"io"
	"sync"
	"time"

	"github.com/rtsearch/rtsearch/daemon/internal/pathmap"
)

// Subcommand is the subcommand of rtsearch that calls [Serve].
const Subcommand = "relay"

// The inner end first writes greetingPrefix and a greeting, on one line. A login's banner may come before that.
// From then on, both ends write one frame a line.
const greetingPrefix = "rtsearch.relay:"

// A greeting says who answers. Every release has to read the greetings of all others, so fields may only be added.
type greeting struct {
	Revision int    `json:"revision"` // see [api.Revision]
	Version  string `json:"version"`
	// Terminal says that the streams are a terminal, which would echo the frames and cut long lines.
	Terminal bool `json:"terminal,omitempty"`
}

// A frame belongs to a channel, which stands for one websocket or for one question. The outer end numbers the channels, from 1.
// The inner end closes each channel once: when the daemon has closed the websocket, or the question has been answered.
// A frame with no channel has a build, or else only shows that the outer end is alive.
type frame struct {
	Channel int             `json:"channel,omitempty"`
	Open    service         `json:"open,omitempty"`
	Name    string          `json:"name,omitempty"` // with Open, the program's name
	Message json.RawMessage `json:"message,omitempty"`
	Close   bool            `json:"close,omitempty"`
	Error   string          `json:"error,omitempty"` // with Close, why the channel has failed

	// Build comes before the first message that may have its paths.
	Build *pathmap.Build `json:"build,omitempty"`
}

// A service is what a channel is opened for.
type service string

const (
	serviceAPI      service = "api"      // the daemon's websocket for JSON-RPC
	serviceDAP      service = "dap"      // its websocket for DAP
	servicePrograms service = "programs" // a question with no message, whose answer is a list of names
	serviceWhere    service = "where"    // a question for [Server.Where]
)

const (
	// maxFrame is the length in bytes of the longest frame.
	maxFrame = 64 << 20
	// The outer end sends a frame at least every heartbeatPeriod. After silenceLimit with no frame, the inner end takes the
	// network for lost and exits, so that no program stays paused for a client that is gone.
	heartbeatPeriod = 15 * time.Second
	silenceLimit    = 5 * time.Minute
	// closeTimeout is how long either end waits for the other to confirm an end.
	closeTimeout = 5 * time.Second
)

// A frameWriter writes frames. It is safe for concurrent use.
type frameWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *frameWriter) send(f frame) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_ = json.NewEncoder(w.out).Encode(f) // If the other end has gone, its output ends too.
}

// readFrames calls handle with each frame, until the input ends or is no frame. It returns nil at the end of the input.
func readFrames(in io.Reader, handle func(frame)) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxFrame)
	for lines.Scan() {
		var f frame
		if err := json.Unmarshal(lines.Bytes(), &f); err != nil {
			return err
		}
		handle(f)
	}
	return lines.Err()
}
