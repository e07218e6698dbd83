// Idioms has code that could make monkeys miss a crash, split one bucket in two, or report a false crash.
package main

import (
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"
)

func page(name string) http.HandlerFunc {
	return func(http.ResponseWriter, *http.Request) { panic(name) } // want panic none
}

func safely[T any](f func() T) T {
	defer func() { recover() }()
	return f()
}

func catching(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		defer func() { recover() }()
		next(w, r)
	}
}

func passing(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { next(w, r) }
}

func main() {
	mux := http.NewServeMux()
	mux.Handle("GET /a", page("a"))
	mux.Handle("GET /b", page("b"))
	mux.HandleFunc("GET /generic", func(http.ResponseWriter, *http.Request) {
		safely(func() int { return any("").(int) }) // want panic none
	})
	mux.Handle("GET /chain", passing(passing(catching(func(http.ResponseWriter, *http.Request) {
		panic("chained") // want panic none
	}))))
	mux.HandleFunc("GET /server", func(http.ResponseWriter, *http.Request) { httptest.NewServer(nil) })
	mux.HandleFunc("GET /stays", func(http.ResponseWriter, *http.Request) {
		var group sync.WaitGroup
		group.Go(func() {})
		group.Go(func() { select {} })
	})
	mux.HandleFunc("GET /counted", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Count", "1") })

	mux.HandleFunc("GET /form", func(w http.ResponseWriter, r *http.Request) {
		w.Write([]byte("<html><form><select name=size><option>small<option>huge</select></form>"))
		if r.FormValue("size") == "huge" {
			panic("no box fits") // want panic invalid-input
		}
	})

	// Other servers start before the main server, which follows a pause that stands for a slow migration.
	httptest.NewServer(nil).Close()
	go http.ListenAndServe(":9090", http.NotFoundHandler())
	time.Sleep(100 * time.Millisecond)
	free, _ := net.Listen("tcp", "127.0.0.1:0")
	free.Close()
	http.ListenAndServe(free.Addr().String(), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if mux.ServeHTTP(w, r); r.Pattern == "GET /counted" {
			_ = w.Header()["Count"][0]
		}
	}))
}
