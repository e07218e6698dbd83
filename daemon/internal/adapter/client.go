// This file has what a client says of itself in "initialize", and converts positions to and from the client's conventions.

package adapter

import (
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/internal/jsonfield"
)

// A client describes an editor.
type client dap.InitializeRequestArguments

// The values of "pathFormat".
const (
	plainPaths = "path"
	uriPaths   = "uri"
)

// defaultClient has the protocol's defaults.
var defaultClient = client{LinesStartAt1: true, ColumnsStartAt1: true, PathFormat: plainPaths}

// parseClient decodes the arguments of "initialize".
func parseClient(arguments json.RawMessage) (client, error) {
	c := defaultClient
	if err := jsonfield.Decode(arguments, &c); err != nil {
		return c, fmt.Errorf("bad arguments: %w", err)
	}
	if c.PathFormat != plainPaths && c.PathFormat != uriPaths && c.PathFormat != "" {
		return c, fmt.Errorf(`"pathFormat" is %q; the choices are %s and %s`, c.PathFormat, plainPaths, uriPaths)
	}
	return c, nil
}

// Initialize returns the response that a daemon gives to "initialize" with some arguments.
func Initialize(arguments json.RawMessage) (dap.Capabilities, error) {
	_, err := parseClient(arguments)
	return capabilities(), err
}

func (a *adapter) initialize(r request) (any, error) {
	c, err := parseClient(r.Arguments)
	if err != nil {
		return nil, err
	}
	a.client = c
	return capabilities(), nil
}

func capabilities() dap.Capabilities {
	return dap.Capabilities{
		SupportsConfigurationDoneRequest:  true,
		SupportsConditionalBreakpoints:    true,
		SupportsHitConditionalBreakpoints: true,
		SupportsFunctionBreakpoints:       true,
		SupportsDelayedStackTraceLoading:  true,
		SupportsEvaluateForHovers:         true,
		SupportsClipboardContext:          true,
		SupportsExceptionInfoRequest:      true,
		SupportsRestartRequest:            true,
		SupportTerminateDebuggee:          true,
		SupportSuspendDebuggee:            true,
		ExceptionBreakpointFilters: []dap.ExceptionBreakpointsFilter{
			{Filter: panicFilter, Label: "Panics and fatal errors", Default: true},
		},
	}
}

// isConsole reports whether the client evaluates what the user has just typed, given the context of an "evaluate".
// Helix sends no context. LSP4IJ sends "watch" for everything in the IDEs that do not tell it where an expression comes from.
func (c *client) isConsole(context string) bool {
	return context == "repl" || context == "" || context == "watch" && strings.HasPrefix(c.ClientID, "lsp4ij")
}

// firstColumn returns the number that the client gives to the first column of a line.
func (c *client) firstColumn() int {
	if c.ColumnsStartAt1 {
		return 1
	}
	return 0
}

// line converts the number of a line, counted from 1, to the client's number. Zero stands for no line, and stays.
func (c *client) line(number int) int {
	if c.LinesStartAt1 || number == 0 {
		return number
	}
	return number - 1
}

// lineFromOne is the inverse of line.
func (c *client) lineFromOne(number int) int {
	if c.LinesStartAt1 {
		return number
	}
	return number + 1
}

// source returns the client's form of a file.
func (c *client) source(file string) *dap.Source {
	source := &dap.Source{Name: filepath.Base(file), Path: file}
	if c.PathFormat == uriPaths && filepath.IsAbs(file) {
		// On Windows, the drive's letter needs a slash before it.
		source.Path = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}).String()
	}
	return source
}

// file is the inverse of source.
func (c *client) file(source *dap.Source) (string, error) {
	if c.PathFormat != uriPaths {
		return source.Path, nil
	}
	uri, err := url.Parse(source.Path)
	if err != nil || uri.Scheme != "file" {
		return "", fmt.Errorf(`"pathFormat" is %s, but %q is not the URI of a file`, uriPaths, source.Path)
	}
	if rest := strings.TrimPrefix(uri.Path, "/"); filepath.VolumeName(rest) != "" {
		return filepath.FromSlash(rest), nil
	}
	return filepath.FromSlash(uri.Path), nil
}
