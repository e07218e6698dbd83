// Package mcp serves the Model Context Protocol to a coding agent, on standard input and output.
//
// tools.go lists the tools, and each tool has a file of its name. The server is a client of daemons. Package host starts
// one for each of the agent's programs, and a daemon that the user has started is joined (program.go, programs.go).
// Most tools end by waiting for their program (wait.go), and by telling what it has done (status.go, paused.go).
// They write to a result (result.go), which keeps the program's text apart from the server's own words.
package mcp

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rtsearch/rtsearch/internal/cli/answers"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
)

// A Config describes a server.
type Config struct {
	Dir     string // the absolute folder that relative paths start at
	Version string
	// Ask returns the best report that the records of some runs have for a text.
	Ask func(runs []recordstore.Run, text string) (_ *answers.Report, warnings []string, _ error)
}

// A server holds what the calls of one client share.
type server struct {
	Config
	ended context.Context // done when the client has gone

	// A call holds mu, except while it waits for its program. So calls may overlap, and one can end the wait of another.
	mu       sync.Mutex
	programs []*program // the one that was used last comes first
	folders  []string   // the folders that the agent has worked in, the latest first
	pending  *search    // the search for the next program that is started, or nil
	latest   *question  // the answers that find can pause at, or nil
	known    []string   // texts that the agent has given, and which so are no secret to it
}

// Serve serves one client, until its stream ends or ctx is done. It then ends the programs that it has started.
func Serve(ctx context.Context, config Config) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	s := &server{Config: config, ended: ctx}
	protocol := sdk.NewServer(&sdk.Implementation{Name: "rtsearch", Version: config.Version}, &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: new(sdk.ToolCapabilities)},
	})
	s.addTools(protocol)
	// Run may never return if the client has stopped reading, so the programs' end does not wait for it.
	go func() { end(protocol.Run(ctx, new(sdk.StdioTransport))) }()
	<-ctx.Done()
	s.close()
	if err := context.Cause(ctx); !errors.Is(err, context.Canceled) && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// close ends or leaves all programs at once.
func (s *server) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	var closing sync.WaitGroup
	for _, p := range s.programs {
		closing.Go(p.close)
	}
	closing.Wait()
	for _, p := range s.programs {
		p.writeLeftovers(render.NewText(os.Stderr, os.Stderr)) // Clients keep standard error in a log.
	}
	s.programs = nil
}

// A call is one call of a tool.
type call struct {
	*server
	*result
	request *sdk.CallToolRequest
}

// handler adapts the method of a tool to the SDK.
func handler[Args any](s *server, tool func(*call, context.Context, Args) error) sdk.ToolHandlerFor[Args, any] {
	return func(ctx context.Context, request *sdk.CallToolRequest, args Args) (*sdk.CallToolResult, any, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.ended, cancel)()
		s.mu.Lock()
		defer s.mu.Unlock()
		if err := errors.Join(s.ended.Err(), ctx.Err()); err != nil {
			return nil, nil, err
		}
		c := &call{server: s, result: newResult(s.Dir), request: request}
		if err := tool(c, ctx, args); err != nil {
			c.fail(err)
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: c.text()}}, IsError: c.failed}, nil, nil
	}
}

// remember notes some texts that the agent has given.
func (s *server) remember(texts ...string) {
	const maxKnown = 1000
	s.known = append(s.known, texts...)
	s.known = s.known[max(0, len(s.known)-maxKnown):]
}
