//go:build ignore

// This file is added to net/http, in a build for rtsearch monkey. It follows
// the requests that the program serves, and fakes the replies of other servers.

package http

import (
	"context"
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	rtsearch_fault "runtime.rtsearch/agent/fault"
	rtsearch_rt "runtime.rtsearch/agent/rt"
)

// rtsearch_beginRequest passes the header that asks for a fault to the agent, and removes it from the request.
// It also lets the agent cancel the request's context. It reports whether the request is to be served.
func rtsearch_beginRequest(r *Request) bool {
	faultRequest := r.Header[rtsearch_fault.RequestHeader][0]
	delete(r.Header, rtsearch_fault.RequestHeader)
	ctx, cancel := context.WithCancel(r.Context())
	r.ctx = ctx
	return rtsearch_fault.BeginRequest(faultRequest, cancel)
}

// rtsearch_matchRoute reports the route that a request has matched in mux.
// It returns true if the handler h must not be called, as in a hit test.
func rtsearch_matchRoute(mux *ServeMux, r *Request, h Handler) bool {
	pattern := r.Pattern
	if use121 {
		_, pattern = mux.mux121.findHandler(r)
	}
	// If mux itself redirects the request, pattern is the route that it redirects to, which has not matched yet.
	if _, redirects := h.(*redirectHandler); redirects && r.pat == nil {
		pattern = ""
	}
	return rtsearch_fault.AtRouter(&mux.mux121, pattern)
}

// rtsearch_brokenPipe returns the error of a write to a client that has disconnected.
func rtsearch_brokenPipe() error {
	return &net.OpError{Op: "write", Net: "tcp", Err: rtsearch_fault.Error("broken pipe")}
}

// An rtsearch_resetReader fails as a connection does that the other side has reset.
type rtsearch_resetReader struct{}

func (rtsearch_resetReader) Read([]byte) (int, error) {
	return 0, &net.OpError{Op: "read", Net: "tcp", Err: net.Rtsearch_ECONNRESET}
}

// rtsearch_fakeReply reports an outgoing request as an external call. If a fault is to be injected
// there, it returns the reply or the error. If both results are nil, the request is to be sent.
func rtsearch_fakeReply(r *Request) (*Response, error) {
	if r.URL == nil || !rtsearch_fault.HasRequest() {
		return nil, nil
	}
	reply := func(status int, contentType, text string) *Response {
		r.closeBody()
		return &Response{
			Status: strconv.Itoa(status) + " " + StatusText(status), StatusCode: status,
			Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
			Header: Header{"Content-Type": {contentType}},
			Body:   io.NopCloser(strings.NewReader(text)), ContentLength: int64(len(text)),
			Request: r,
		}
	}
	const json = "application/json"
	switch rtsearch_fault.AtCall(rtsearch_rt.Web, r.Method+" "+r.URL.Redacted()) {
	case rtsearch_fault.Status401:
		return reply(401, json, `{"error":"unauthorized"}`), nil
	case rtsearch_fault.Status404:
		return reply(404, json, `{"error":"not found"}`), nil
	case rtsearch_fault.Status502:
		return reply(502, "text/html", "<html><h1>502 Bad Gateway</h1></html>"), nil
	case rtsearch_fault.ReplyJunk:
		return reply(200, json, "{\"\xff<"), nil
	case rtsearch_fault.ReplyEmpty:
		return reply(200, json, ""), nil
	case rtsearch_fault.ReplyNull:
		return reply(200, json, "null"), nil
	case rtsearch_fault.ReplyObject:
		return reply(200, json, "{}"), nil
	case rtsearch_fault.ReplyArray:
		return reply(200, json, "[]"), nil
	case rtsearch_fault.NetworkReset:
		cut := reply(200, json, "")
		cut.Body = io.NopCloser(io.MultiReader(strings.NewReader(`{"`), rtsearch_resetReader{}))
		cut.ContentLength = -1
		return cut, nil
	case rtsearch_fault.NetworkDown:
		r.closeBody()
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: net.Rtsearch_ECONNREFUSED}
	case rtsearch_fault.NetworkSlow:
		select {
		case <-time.After(rtsearch_fault.SlowDelay):
		case <-r.Context().Done():
		}
		// A request with a deadline times out, however far away the deadline is.
		if _, limited := r.Context().Deadline(); limited {
			r.closeBody()
			return nil, context.DeadlineExceeded
		}
	}
	return nil, nil
}
