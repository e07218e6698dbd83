package main

import (
	"net/http"
	"sync"
)

// None of these is a crash.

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
