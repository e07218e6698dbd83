// Careless changes files and talks to a database, and crashes whenever that fails.
// Its arguments are a folder and an address. With a third argument, it also connects at start-up.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
)

func main() {
	folder, database := os.Args[1], os.Args[2]
	if len(os.Args) > 3 {
		if _, err := net.Dial("tcp", database); err != nil {
			log.Fatal(err)
		}
	}
	journal, _ := os.Create(filepath.Join(folder, "journal"))
	http.HandleFunc("DELETE /notes", func(http.ResponseWriter, *http.Request) { _ = os.Remove("careless/notes.txt") })
	http.HandleFunc("DELETE /outside", func(http.ResponseWriter, *http.Request) { must(os.RemoveAll(filepath.Join(folder, "precious"))) })
	http.HandleFunc("POST /export", func(http.ResponseWriter, *http.Request) {
		if err := export(filepath.Join(folder, "exports")); err != nil {
			log.Fatal(err)
		}
	})
	http.HandleFunc("POST /child", func(http.ResponseWriter, *http.Request) {
		if err := exec.Command("touch", filepath.Join(folder, "touched")).Run(); err != nil {
			panic(err)
		}
	})
	http.HandleFunc("POST /journal", func(http.ResponseWriter, *http.Request) {
		if _, err := journal.WriteString("entry\n"); err != nil {
			panic(err)
		}
	})
	http.HandleFunc("GET /query", func(http.ResponseWriter, *http.Request) {
		conn, _ := net.Dial("tcp", database)
		conn.Close()
	})
	http.HandleFunc("GET /bug", func(http.ResponseWriter, *http.Request) {
		_ = os.WriteFile(filepath.Join(folder, "log"), nil, 0o600)
		var counts map[string]int
		counts["bug"]++ // want panic none
	})
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}

func export(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "all"), nil, 0o600)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
