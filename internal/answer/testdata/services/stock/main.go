// Stock serves texts of its own, and the notes in the SQLite database that its argument names. It prints its address.
package main

import (
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"

	_ "modernc.org/sqlite"
)

func main() {
	db, err := sql.Open("sqlite", os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	http.HandleFunc("GET /count", func(w http.ResponseWriter, _ *http.Request) {
		json.NewEncoder(w).Encode(map[string]string{"label": fmt.Sprintf("Only %d <kettles> are left", 3)})
	})
	http.HandleFunc("GET /missing", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "we have never sold that", http.StatusNotFound)
	})
	http.HandleFunc("GET /draft", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "draft: summer sale") })
	http.HandleFunc("GET /final", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "final: summer sale") })
	http.HandleFunc("GET /short", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "fine") })
	http.HandleFunc("GET /header", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Remark", "prices rise on Monday") })
	http.HandleFunc("GET /packed", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		defer packer.Close()
		fmt.Fprint(packer, "the lift is out of order")
	})
	http.HandleFunc("GET /key", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "the till is unlocked by %s", os.Getenv("STOCK_KEY"))
	})
	http.HandleFunc("GET /notes/{name}", func(w http.ResponseWriter, r *http.Request) {
		var text string
		db.QueryRow("SELECT text FROM notes WHERE name = ?", r.PathValue("name")).Scan(&text)
		io.WriteString(w, text)
	})
	http.HandleFunc("POST /notes/{name}", func(_ http.ResponseWriter, r *http.Request) {
		text, _ := io.ReadAll(r.Body)
		db.Exec("INSERT INTO notes VALUES (?, ?)", r.PathValue("name"), string(text))
	})
	http.HandleFunc("/log", func(_ http.ResponseWriter, r *http.Request) { log.Print(r.FormValue("line")) })

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, nil))
}
