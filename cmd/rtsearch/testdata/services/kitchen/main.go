// Kitchen serves the dish of the day.
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
)

func dish(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, "leek soup with fresh bread")
}

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("open at http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, http.HandlerFunc(dish)))
}
