// Menu serves a page with the dish of the kitchen whose URL is its argument.
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
)

func page(w http.ResponseWriter, _ *http.Request) {
	response, err := http.Get(os.Args[1])
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer response.Body.Close()
	dish, _ := io.ReadAll(response.Body)
	fmt.Fprintf(w, "Today: %s", dish)
}

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("open at http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, http.HandlerFunc(page)))
}
