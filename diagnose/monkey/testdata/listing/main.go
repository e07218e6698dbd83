// Listing has many links to one handler, which adds a byte to the file in the first argument each time it runs.
package main

import (
	"fmt"
	"net/http"
	"os"
	"time"
)

func main() {
	log, _ := os.OpenFile(os.Args[1], os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	http.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<html>")
		for i := range 1000 {
			fmt.Fprintf(w, "<a href=/items/%c%c%c>", 'a'+i/100, 'a'+i/10%10, 'a'+i%10)
		}
	})
	work, _ := time.ParseDuration(os.Getenv("WORK")) // stands for a database, in the benchmark
	http.HandleFunc("GET /items/{name}", func(http.ResponseWriter, *http.Request) {
		log.WriteString(".")
		time.Sleep(work)
	})
	http.HandleFunc("GET /about", func(http.ResponseWriter, *http.Request) {})
	http.ListenAndServe(":80", nil)
}
