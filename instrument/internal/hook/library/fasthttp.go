package library

import (
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/recording"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/std"
)

const fasthttpPath = "github.com/valyala/fasthttp"

// fasthttp is the HTTP server under Fiber. It reads a request's body before it calls the handler,
// and writes the response's body afterwards, so the hooks on connections never have the handler's stack.
var fasthttp = spec.Library{
	Module: fasthttpPath,
	Oldest: "v1.34.0",
	Newest: "v1.84.0",
	Tables: []spec.Table{{
		Hooks: slices.Concat(
			requestBodyHooks("(req *Request) Body()", spec.Place{}),
			requestBodyHooks("(req *Request) parsePostArgs()", spec.BeforeCall("req.postArgs.ParseBytes")),
			[]spec.Hook{
				{Package: fasthttpPath, Func: "(resp *Response) ResetBody()", Do: std.EndStream(responseStream)},
				{Package: fasthttpPath, Func: "(resp *Response) SetBody()", Do: std.EndStream(responseStream)},
				{Package: fasthttpPath, Func: "(resp *Response) SetBodyString()", Do: std.EndStream(responseStream)},
				{Package: fasthttpPath, Func: "(resp *Response) Write()", Do: std.NoteFlush(responseStream, "len(resp.bodyBytes())")},
				{Package: fasthttpPath, Func: "(resp *Response) Write()", Do: std.EndCall()},
			},
			responseBodyHooks("SetBody", std.View("body")),
			responseBodyHooks("SetBodyRaw", std.View("body")),
			responseBodyHooks("SetBodyString", "body"),
			responseBodyHooks("AppendBody", std.View("body")),
			responseBodyHooks("AppendBodyString", "body"),
		),
	}},
}

var responseStream = std.StreamOf("resp")

// requestBodyHooks returns the hooks for a place that uses the body of the request req.
// A body that is a stream is left to the hooks on connections.
func requestBodyHooks(function string, at spec.Place) []spec.Hook {
	const isBuffered = "req.body != nil"
	body := std.View("req.body.B")
	return []spec.Hook{
		// A framework may ask for the body several times during one call. With the role Makes, that is one match.
		{Package: fasthttpPath, Func: function, At: at, Do: std.Show(agent.Makes, body).And(isBuffered)},
		{Package: fasthttpPath, Func: function, At: at, Do: recording.AddInput(record.Body, body).And(isBuffered)},
	}
}

// responseBodyHooks returns the hooks for a method that adds its parameter, body, to a response.
// They come last in the method, which may first empty the response.
func responseBodyHooks(method, text string) []spec.Hook {
	function := "(resp *Response) " + method + "(body)"
	return []spec.Hook{
		{Package: fasthttpPath, Func: function, At: spec.End, Do: std.ShowWrite(responseStream, text)},
		{Package: fasthttpPath, Func: function, At: spec.End, Do: recording.AddResponse("resp", text)},
	}
}
