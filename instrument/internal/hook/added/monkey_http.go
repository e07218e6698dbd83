//go:build ignore

// This file is added to net/http, in a build for monkeys.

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

// rtsearch_begin takes the order out of a request, and reports whether a handler is to run.
func rtsearch_begin(r *Request) bool {
	order := r.Header[rtsearch_fault.RequestHeader][0]
	delete(r.Header, rtsearch_fault.RequestHeader)
	ctx, cancel := context.WithCancel(r.Context())
	r.ctx = ctx
	return rtsearch_fault.BeginRequest(order, cancel)
}

// rtsearch_routes reports whether a request is to stop short of h.
func rtsearch_routes(mux *ServeMux, r *Request, h Handler) bool {
	pattern := r.Pattern
	if use121 {
		_, pattern = mux.mux121.findHandler(r)
	}
	if _, redirects := h.(*redirectHandler); redirects && r.pat == nil { // to the route with that pattern
		pattern = ""
	}
	return rtsearch_fault.AtRouter(&mux.mux121, pattern)
}

type rtsearch_broken struct{}

func (rtsearch_broken) Read([]byte) (int, error) {
	return 0, &net.OpError{Op: "read", Net: "tcp", Err: net.Rtsearch_reset}
}

// rtsearch_answer stands in for another server. It returns neither if the real one is to answer.
func rtsearch_answer(r *Request) (*Response, error) {
	if r.URL == nil || !rtsearch_fault.HasRequest() {
		return nil, nil
	}
	reply := func(status int, kind, text string) *Response {
		r.closeBody()
		return &Response{
			Status: strconv.Itoa(status) + " " + StatusText(status), StatusCode: status, Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
			Header: Header{"Content-Type": {kind}}, Body: io.NopCloser(strings.NewReader(text)), ContentLength: int64(len(text)), Request: r,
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
		cut.Body, cut.ContentLength = io.NopCloser(io.MultiReader(strings.NewReader(`{"`), rtsearch_broken{})), -1
		return cut, nil
	case rtsearch_fault.NetworkDown:
		r.closeBody()
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: net.Rtsearch_refused}
	case rtsearch_fault.NetworkSlow:
		select {
		case <-time.After(rtsearch_fault.SlowDelay):
		case <-r.Context().Done():
		}
		if _, limited := r.Context().Deadline(); limited { // however long that is
			r.closeBody()
			return nil, context.DeadlineExceeded
		}
	}
	return nil, nil
}
