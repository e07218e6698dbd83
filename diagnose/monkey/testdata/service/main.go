// Service has planted bugs, in faults.go. A comment on each gives the kind of crash, and a fault that causes it.
package main

import (
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"sync"

	_ "modernc.org/sqlite"
)

var (
	upstream = flag.String("upstream", "", "the URL of another service")
	repaired = flag.Bool("repaired", false, "leave the bugs out")
	db       *sql.DB
	sessions sync.Map // each session's CSRF token, by the session's id
)

func main() {
	flag.Parse()
	db, _ = sql.Open("sqlite", ":memory:")
	db.SetMaxOpenConns(1)
	db.Exec("CREATE TABLE items (id, name); INSERT INTO items VALUES (7, 'kettle')")

	api := http.NewServeMux()
	api.HandleFunc("POST /orders", order)
	api.HandleFunc("GET /rates", rates)
	api.HandleFunc("GET /stock/{item}", stock)

	private := http.NewServeMux()
	private.Handle("/api/", http.StripPrefix("/api", api))
	private.HandleFunc("GET /{$}", home)
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /report": report, "GET /list": list, "POST /invite": invite, "GET /history": history, "GET /item/{item}": item,
		"GET /export": export, "POST /pay": pay, "POST /cart/add": add, "POST /cart/clear": empty, "POST /cart/checkout": checkout,
		"GET /profile": profile, "GET /sync": synchronise, "GET /weather": weather, "GET /quote": quote,
		"GET /count": count, "POST /rename": rename, "GET /logo": logo, "POST /note": note, "GET /uptime": uptime, "GET /offer": offer,
		"GET /events": events, "GET /abort": abort, "GET /parse": parse, "GET /away": away, "POST /logout": logout,
	} {
		private.HandleFunc(pattern, handler)
	}
	private.HandleFunc("POST /wipe", func(http.ResponseWriter, *http.Request) { log.Fatal("the guide says to leave this alone") })

	http.HandleFunc("GET /login", func(w http.ResponseWriter, r *http.Request) {
		page(w, `<form method=post><input name=user><input type=password name=password></form>`)
	})
	http.HandleFunc("POST /login", login)
	http.Handle("/", recovering(guarded(private)))
	log.Fatal(http.ListenAndServe(":8080", nil))
}

func page(w http.ResponseWriter, format string, args ...any) {
	w.Header().Set("Content-Type", "text/html")
	fmt.Fprintf(w, format, args...)
}

func login(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("user") != "ann" || r.FormValue("password") != "secret" {
		http.Error(w, "wrong", http.StatusForbidden)
		return
	}
	id := rand.Text()
	sessions.Store(id, rand.Text())
	http.SetCookie(w, &http.Cookie{Name: "session", Value: id})
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func logout(http.ResponseWriter, *http.Request) { sessions.Clear() }

func token(r *http.Request) (token any) {
	json.Unmarshal([]byte("{}"), new(struct{ Theme string })) // as a session store would; monkeys must not take this for the body
	if cookie, err := r.Cookie("session"); err == nil {
		token, _ = sessions.Load(cookie.Value)
	}
	return token
}

func guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if token := token(r); token == nil {
			http.Redirect(w, r, "/login", http.StatusSeeOther)
		} else if r.Method != "GET" && r.FormValue("csrf") != token && r.Header.Get("X-CSRF-Token") != token {
			http.Error(w, "forged", http.StatusForbidden)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// recovering recovers the panics of GET requests, and leaves the other panics to net/http.
func recovering(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if r.Method == "GET" && recover() != nil {
				w.WriteHeader(http.StatusInternalServerError)
			}
		}()
		next.ServeHTTP(w, r)
	})
}

func home(w http.ResponseWriter, r *http.Request) {
	page(w, `<a href=/report>1</a> <a href="http://localhost:8080/item/7">2</a> <a href="%s/linked">3</a>
<form method=post action=/invite><input type=hidden name=csrf value=%s><input type=email name=address required><button>Invite</button></form>
<form method=post action="%[1]s/posted"></form>`, *upstream, token(r))
}

// failed answers with a clean error if there is trouble, and returns trouble.
func failed(w http.ResponseWriter, trouble bool) bool {
	if trouble {
		http.Error(w, "sorry", http.StatusInternalServerError)
	}
	return trouble
}

// guard is the check whose absence is the bug. It acts like failed, but only with -repaired.
func guard(w http.ResponseWriter, trouble bool) bool { return *repaired && failed(w, trouble) }
