// Shop is a small web shop to try rtsearch on. Its pages mix text from
// translation files, templates and a database.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"time"
)

func main() {
	addr := flag.String("addr", "localhost:8080", "listen on `address`")
	database := flag.String("db", ":memory:", "keep the data in this SQLite `file`")
	get := flag.String("get", "", "print the page at `path` and exit")
	flag.Parse()
	if err := run(*addr, *database, *get); err != nil {
		log.Fatal(err)
	}
}

func run(addr, database, get string) error {
	store, err := openStore(context.Background(), database)
	if err != nil {
		return err
	}
	defer store.Close()
	handler, err := newShop(store)
	if err != nil {
		return err
	}
	if get != "" {
		request, err := http.NewRequest(http.MethodGet, get, nil)
		if err != nil {
			return err
		}
		reply := httptest.NewRecorder()
		handler.ServeHTTP(reply, request)
		fmt.Print(reply.Body)
		return nil
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return err
	}
	log.Printf("the shop is open at http://%s", listener.Addr())
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	return server.Serve(listener)
}
