// Unrouted has a router of its own, whose one path nothing links to.
package main

import (
	"log"
	"net/http"
	"os"
)

func route(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/items" {
		http.NotFound(w, r)
	}
}

func main() {
	var handler http.Handler = http.HandlerFunc(route)
	mux := http.NewServeMux()
	switch os.Args[1] {
	case "mounted":
		mux.Handle("/", handler)
		handler = mux
	case "locked":
		mux.Handle("/items", handler)
		handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "secret" {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			mux.ServeHTTP(w, r)
		})
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", handler))
}
