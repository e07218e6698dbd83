package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/term"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/daemon/internal/registry"
	"github.com/rtsearch/rtsearch/internal/paths"
)

// A Server is the inner end. It serves all of the user's programs, since a command that enters a container starts in any folder.
type Server struct {
	Version string // of this rtsearch, for people
	// Where answers the question that was given to [Link.Where]. It also returns the
	// paths of the records that the answer may refer to, the one that has answered last.
	Where func(question json.RawMessage) (answer any, records []string, _ error)

	out    frameWriter
	builds buildSender

	// Only the goroutine that reads frames uses the fields below.
	sockets map[int]*websocket.Conn // by channel
	// programs holds the daemons by the names that the outer end has been told. They are not looked up again:
	// if both ends share a registry, a name may by then stand for the outer end's own proxy.
	programs map[string]api.Endpoint
}

// Serve serves one outer end, until that has gone or ctx is done.
func (s *Server) Serve(ctx context.Context, in *os.File, out io.Writer) error {
	hello := greeting{Revision: api.Revision, Version: s.Version, Terminal: term.IsTerminal(int(in.Fd()))}
	encoded, _ := json.Marshal(hello) // plain data cannot fail
	if _, err := fmt.Fprintf(out, "%s%s\n", greetingPrefix, encoded); err != nil {
		return err
	}
	if hello.Terminal {
		return errors.New("relay is for another rtsearch to run; see --via in 'rtsearch help where'")
	}
	s.out.out, s.builds.out = out, &s.out
	s.sockets = make(map[int]*websocket.Conn)

	// The exit of this process closes the sockets, and each daemon then removes that client's search and breakpoints.
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	silence := time.AfterFunc(silenceLimit, func() { end(errors.New("the other end has fallen silent")) })
	defer silence.Stop()
	go func() {
		heard := false
		err := readFrames(in, func(f frame) {
			heard = true
			silence.Reset(silenceLimit)
			s.handle(ctx, f)
		})
		if err == nil && !heard {
			err = errors.New("the command does not pass its standard input on; docker exec and kubectl exec need -i")
		}
		end(err)
	}()
	<-ctx.Done()
	if err := context.Cause(ctx); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// handle acts on a frame from the outer end.
func (s *Server) handle(ctx context.Context, f frame) {
	ws := s.sockets[f.Channel]
	switch {
	case f.Open == servicePrograms:
		names, err := s.listPrograms()
		s.answer(f.Channel, names, err)
	case f.Open == serviceWhere:
		go s.answerWhere(f)
	case f.Open != "":
		if err := s.open(ctx, f); err != nil {
			s.answer(f.Channel, nil, err)
		}
	case ws == nil:
	case f.Close:
		// The daemon answers the close message only when it has dealt with the client's leaving.
		delete(s.sockets, f.Channel)
		deadline := time.Now().Add(closeTimeout)
		_ = ws.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""), deadline)
		_ = ws.NetConn().SetReadDeadline(deadline)
	default:
		_ = ws.WriteMessage(websocket.TextMessage, f.Message) // If the daemon has gone, the reader closes the channel.
	}
}

// answer closes a channel with the answer to its question, or with an error.
func (s *Server) answer(channel int, answer any, err error) {
	f := frame{Channel: channel, Close: true}
	if err == nil {
		f.Message, err = json.Marshal(answer)
	}
	if err != nil {
		f.Error = err.Error()
	}
	s.out.send(f)
}

func (s *Server) answerWhere(question frame) {
	answer, records, err := s.Where(question.Message)
	for _, record := range records {
		s.builds.sendRecord(record)
	}
	s.answer(question.Channel, answer, err)
}

// listPrograms notes the user's daemons, and returns their names. It is an error if there is none.
func (s *Server) listPrograms() ([]string, error) {
	endpoints, _ := registry.ListAll() // If the registry cannot be read, no daemon can have registered in it.
	if len(endpoints) == 0 {
		return nil, fmt.Errorf("no program is running under rtsearch there%s", Advice())
	}
	s.programs = nameUniquely(endpoints)
	return slices.Sorted(maps.Keys(s.programs)), nil
}

// Advice returns the end of a sentence that says that this machine has no program or no record.
// A command that enters a container may well run as another user than the program does.
func Advice() string {
	var others []string
	for _, own := range paths.PrivateTempDirs() {
		prefix := filepath.Join(filepath.Dir(own), paths.TempPrefix)
		dirs, _ := filepath.Glob(prefix + "*")
		for _, dir := range dirs {
			user := strings.TrimPrefix(dir, prefix)
			if _, err := strconv.Atoi(user); err == nil && dir != own && !slices.Contains(others, user) {
				others = append(others, user)
			}
		}
	}
	if len(others) == 0 {
		return "; start one with 'rtsearch exec -- BINARY'"
	}
	return fmt.Sprintf(" for user %d; the command has to run as user %s", os.Geteuid(), strings.Join(others, " or "))
}

// open connects a channel to one of a daemon's websockets.
func (s *Server) open(ctx context.Context, f frame) error {
	endpoint, listed := s.programs[f.Name]
	if !listed {
		return client.ErrClosed
	}
	dial := client.Dialer{}.DialAPI
	if f.Open == serviceDAP {
		dial = client.Dialer{}.DialDAP
	}
	ws, err := dial(ctx, endpoint)
	if err != nil {
		return err
	}
	s.sockets[f.Channel] = ws
	go s.relay(f.Channel, ws)
	return nil
}

// relay passes a daemon's messages on, until the daemon closes the websocket.
func (s *Server) relay(channel int, ws *websocket.Conn) {
	defer s.out.send(frame{Channel: channel, Close: true})
	defer ws.Close()
	for {
		_, message, err := ws.ReadMessage()
		if err != nil {
			return
		}
		s.builds.sendBefore(message)
		s.out.send(frame{Channel: channel, Message: message})
	}
}
