// Refused writes and connects where its flags say, at start-up and in its handlers. It ignores most errors,
// so a refusal by the sandbox makes some handlers crash. Others have bugs of their own.
package main

import (
	"crypto/rand"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

var (
	logFile  = flag.String("log", "", "a file to open at the start")
	server   = flag.String("server", "", "a server to connect to at the start")
	database = flag.String("database", "", "a server that handlers connect to")
	marks    = flag.String("marks", "", "a folder that all instances share")
	routes   = flag.String("routes", "", "the handlers to serve")
	picky    = flag.Bool("picky", false, "end at the start if the log can be opened")
	mended   = flag.Bool("mended", false, "have no bug")
)

func main() {
	flag.Parse()
	journal, err := os.Create(*logFile)
	if err == nil && *picky {
		log.Fatal("the log is not as it should be")
	}
	conn, _ := net.Dial("tcp", *server)
	handlers := map[string]http.HandlerFunc{
		// These have bugs that are hard to reproduce.
		"random": func(http.ResponseWriter, *http.Request) { panic("no order " + rand.Text()) },
		"once": func(http.ResponseWriter, *http.Request) {
			if os.Mkdir(filepath.Join(*marks, "once"), 0o700) == nil {
				panic("a race")
			}
		},
		"twice": func(http.ResponseWriter, *http.Request) {
			if os.Mkdir(filepath.Join(*marks, "1"), 0o700) == nil || os.Mkdir(filepath.Join(*marks, "2"), 0o700) == nil {
				panic("a race that comes again by chance")
			}
		},
		// These crash only if the connection at start-up has failed.
		"users":  func(http.ResponseWriter, *http.Request) { _ = conn.LocalAddr() },
		"orders": func(_ http.ResponseWriter, r *http.Request) { _, _ = r.FormValue("page"), conn.RemoteAddr() },
		// These crash if os.Stat fails. The second also needs the connection from start-up.
		"size": func(http.ResponseWriter, *http.Request) {
			info, _ := os.Stat("go.mod")
			if !*mended {
				_ = info.Size()
			}
		},
		"stock": func(http.ResponseWriter, *http.Request) {
			info, _ := os.Stat("go.sum")
			_ = conn.LocalAddr()
			_ = info.Size()
		},
		// These have a bug behind an action that the sandbox may refuse.
		"clean": func(w http.ResponseWriter, _ *http.Request) {
			if _, err := net.Dial("tcp", *database); err != nil {
				http.Error(w, "no database", http.StatusInternalServerError)
				return
			}
			panic("a bug behind the database")
		},
		"careless": func(http.ResponseWriter, *http.Request) {
			db, _ := net.Dial("tcp", *database)
			db.Close()
			panic("a bug behind the database")
		},
		"upload": func(w http.ResponseWriter, _ *http.Request) {
			if err := os.WriteFile(filepath.Join(*marks, "upload"), nil, 0o600); err != nil {
				http.Error(w, "cannot save", http.StatusInternalServerError)
				return
			}
			panic("a bug behind the file")
		},
		// These do not crash.
		"audited": func(http.ResponseWriter, *http.Request) { _ = os.WriteFile(*logFile, nil, 0o600) },
		"fetch": func(w http.ResponseWriter, r *http.Request) {
			if _, err := http.Get(r.FormValue("url")); err != nil {
				http.Error(w, "cannot fetch", http.StatusBadGateway)
			}
		},
		// These panic on the same line: the first if the log was refused, and the second always.
		"save":  func(http.ResponseWriter, *http.Request) { must(journal != nil) },
		"check": func(http.ResponseWriter, *http.Request) { must(false) },
	}
	for name := range strings.SplitSeq(*routes, ",") {
		http.Handle("GET /"+name, handlers[name])
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}

func must(ok bool) {
	if !ok {
		panic("it is not so")
	}
}
