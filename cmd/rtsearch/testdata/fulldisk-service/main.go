// The service fills the disk of its temporary folder, and panics at the error.
package main

import (
	"net/http"
	"os"
)

func fill() {
	f, err := os.CreateTemp("", "")
	for block := make([]byte, 1<<20); err == nil; {
		_, err = f.Write(block)
	}
	panic(err)
}

// load only fills the disk after a fault.
func load() {
	if _, err := os.Stat("go.mod"); err != nil {
		fill()
	}
}

func main() {
	http.HandleFunc("GET /fill", func(http.ResponseWriter, *http.Request) { fill() })
	http.HandleFunc("GET /{$}", func(http.ResponseWriter, *http.Request) {})
	http.ListenAndServe("127.0.0.1:8080", nil)
}
