package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

func report(w http.ResponseWriter, r *http.Request) {
	var totals map[string]int
	if !guard(w, totals == nil) {
		totals["all"]++ // want panic none
	}
}

func list(w http.ResponseWriter, r *http.Request) {
	pages := []string{"first", "second"}
	if n, err := strconv.Atoi(cmp.Or(r.URL.Query().Get("page"), "0")); !failed(w, err != nil || n >= len(pages)) && !guard(w, n < 0) {
		io.WriteString(w, pages[n]) // want panic invalid-input
	}
}

func invite(w http.ResponseWriter, r *http.Request) {
	if parts := strings.Split(r.FormValue("address"), "@"); !guard(w, len(parts) < 2) {
		io.WriteString(w, parts[1]) // want panic invalid-input
	}
}

func order(w http.ResponseWriter, r *http.Request) {
	var order struct {
		Count   int                    `json:"count"`
		Address *struct{ City string } `json:"address"`
	}
	if !failed(w, json.NewDecoder(r.Body).Decode(&order) != nil) && !guard(w, order.Address == nil) {
		io.WriteString(w, order.Address.City) // want panic invalid-input
	}
}

func history(w http.ResponseWriter, r *http.Request) {
	if days, err := strconv.Atoi(cmp.Or(r.Header.Get("X-Days"), "7")); !failed(w, err != nil) && !guard(w, days == 0) {
		fmt.Fprint(w, 365/days) // want panic invalid-input
	}
}

func item(w http.ResponseWriter, r *http.Request) {
	if id := r.PathValue("item"); !guard(w, len(id) > 16) {
		fmt.Fprint(w, strings.Repeat("0", 16-len(id)), id) // want panic invalid-input
	}
}

func export(w http.ResponseWriter, r *http.Request) {
	done := make(chan bool)
	if r.Context().Err() != nil && !*repaired {
		close(done)
	}
	close(done) // want panic cancel
}

var receipt atomic.Pointer[string]

func pay(w http.ResponseWriter, r *http.Request) {
	receipt.Store(new(string))
	os.Stat("ledger")
	if own := receipt.Swap(nil); !guard(w, own == nil) {
		io.WriteString(w, *own) // want panic stall
	}
}

var cart atomic.Pointer[[]string]

func init() { add(nil, nil) }

func add(http.ResponseWriter, *http.Request) { cart.Store(&[]string{"kettle"}) }

func empty(http.ResponseWriter, *http.Request) { cart.Store(new([]string)) }

func checkout(w http.ResponseWriter, r *http.Request) {
	if len(*cart.Load()) == 0 {
		add(w, r)
	}
	os.Stat("prices")
	if items := *cart.Load(); !guard(w, len(items) == 0) {
		io.WriteString(w, items[0]) // want panic stall
	}
}

// fetch calls the upstream server. If the network fails, it answers with an error, and returns 0 and nil.
func fetch(w http.ResponseWriter) (status int, body []byte) {
	reply, err := http.Get(*upstream)
	if failed(w, err != nil) {
		return 0, nil
	}
	defer reply.Body.Close()
	body, _ = io.ReadAll(reply.Body)
	return reply.StatusCode, body
}

func profile(w http.ResponseWriter, r *http.Request) {
	name := new(string)
	if status, _ := fetch(w); status == http.StatusNotFound && !*repaired {
		name = nil
	}
	io.WriteString(w, *name) // want panic http-404
}

func synchronise(w http.ResponseWriter, r *http.Request) {
	if status, _ := fetch(w); status == http.StatusUnauthorized && !*repaired {
		log.Fatal("the key has expired") // want exit http-401
	}
}

func stock(w http.ResponseWriter, r *http.Request) {
	status, _ := fetch(w)
	for status == http.StatusBadGateway && !*repaired { // want hang http-502
	}
}

func rates(w http.ResponseWriter, r *http.Request) {
	var rates []float64
	if _, body := fetch(w); !failed(w, json.Unmarshal(body, &rates) != nil) && !guard(w, len(rates) == 0) {
		fmt.Fprint(w, rates[0]) // want panic reply-
	}
}

func weather(w http.ResponseWriter, r *http.Request) {
	reply, err := http.Get(*upstream)
	if !guard(w, err != nil) {
		reply.Body.Close() // want panic network-down
	}
}

func quote(w http.ResponseWriter, r *http.Request) {
	answer := make(chan error, 1)
	go func() {
		reply, err := http.Get(*upstream)
		if err == nil {
			reply.Body.Close()
		}
		answer <- err // want panic network-slow
	}()
	select {
	case <-answer:
	case <-time.After(800 * time.Millisecond):
		if !*repaired {
			close(answer)
		}
	}
}

var counting sync.Mutex

func count(w http.ResponseWriter, r *http.Request) {
	counting.Lock() // want hang database-
	if err := db.QueryRow("SELECT count(*) FROM items").Scan(new(int)); failed(w, err != nil) && !*repaired {
		return
	}
	counting.Unlock()
}

func rename(w http.ResponseWriter, r *http.Request) {
	tx, err := db.Begin()
	if failed(w, err != nil) {
		return
	}
	defer tx.Rollback()
	if _, err := tx.Exec("UPDATE items SET name = ?", r.FormValue("name")); failed(w, err != nil) {
		return
	}
	if err := tx.Commit(); err != nil && !guard(w, true) {
		panic(err) // want panic database-error
	}
}

func logo(w http.ResponseWriter, r *http.Request) {
	if info, err := os.Stat(os.Args[0]); !guard(w, err != nil) {
		fmt.Fprint(w, info.Size()) // want panic file-
	}
}

func note(w http.ResponseWriter, r *http.Request) {
	var writing sync.Mutex
	writing.Lock()
	if os.WriteFile(filepath.Join(os.TempDir(), "note"), nil, 0o600) != nil && !*repaired {
		writing.Unlock()
	}
	writing.Unlock() // want fatal file-
}

var started = time.Now().Unix()

func uptime(w http.ResponseWriter, r *http.Request) {
	if days := int(time.Now().Unix()-started) / 86400; !guard(w, days < 0) {
		io.WriteString(w, strings.Repeat("*", days)) // want panic clock-back
	}
}

func offer(w http.ResponseWriter, r *http.Request) {
	offers := []string{"this year's"}
	if years := (time.Now().Unix() - started) / (365 * 86400); !guard(w, years > 0) {
		io.WriteString(w, offers[max(years, 0)]) // want panic clock-forward
	}
}
