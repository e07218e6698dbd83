// Twice builds its routes three times, and serves two of the copies.
package main

import (
	"log"
	"net/http"
)

func routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /a", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET /b", func(http.ResponseWriter, *http.Request) {})
	return mux
}

func main() {
	_ = routes()
	outer := http.NewServeMux()
	outer.Handle("/", routes())
	outer.Handle("/v1/", http.StripPrefix("/v1", routes()))
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", outer))
}
