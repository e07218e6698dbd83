package main

import (
	"net/http"
	"sync"
)

// These handlers look like trouble, but do not crash: a stream, an aborted reply, a goroutine that never ends,
// a panic that a parser recovers, and a redirect to another server.

func events(w http.ResponseWriter, r *http.Request) {
	http.NewResponseController(w).Flush()
	<-r.Context().Done()
}

func abort(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

var worker = sync.OnceFunc(func() { go func() { select {} }() })

func parse(w http.ResponseWriter, r *http.Request) {
	worker()
	failed(w, !isValid(r.FormValue("text")))
}

func isValid(text string) (ok bool) {
	defer func() { ok = recover() == nil }()
	if text != "1" {
		panic("syntax")
	}
	return true
}

func away(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, *upstream+"/redirected", http.StatusFound)
}
