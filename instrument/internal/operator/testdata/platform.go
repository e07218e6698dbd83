package platform

import (
	"context"
	database "database/sql"
	"fmt"
	"html/template"
	"io"
	"net"
	"net/http"
	system "os"
	"time"
)

type router struct{}

func (router) On(path string, h func(http.ResponseWriter, *http.Request)) router { return router{} }
func (router) Named()                                                            {}

// Names decide nothing.
type impostor struct{}

func (impostor) Getenv(key string)            {}
func (impostor) HandleFunc(path, name string) {}
func (impostor) Query(s string)               {}
func (impostor) Commit()                      {}

func routes(mux *http.ServeMux, own router, os impostor) {
	mux.HandleFunc("GET /items", list) // want route-dropped; route-misspelt:"GET /xitems"; route-handler:show; nil-argument
	own.On("/{id}", show).Named()      // want route-dropped; route-misspelt:"/x/{id}"; route-handler:list; nil-argument
	os.Getenv("HOME")                  // want statement-removed; changed-argument
	os.HandleFunc("/a", "b")           // want statement-removed; changed-argument; changed-argument
	os.Query("Select a file from here") // want statement-removed; wrong-text
	os.Commit()                        // want statement-removed
}

type key int

var (
	pages  *template.Template
	labels map[string]string
	client = http.Client{Timeout: 5 * time.Second} // want timeout-lengthened:100*(5 * time.Second)
	server = http.Server{ConnState: nil, BaseContext: base} // want nil-callback
)

func list(w http.ResponseWriter, r *http.Request) {
	a := r.Header.Get("Accept")            // want handler-slow:time.Sleep(time.Second); wrong-key:"Acceptx"
	b := r.FormValue(a)                    // want wrong-key:a+"x"
	c := system.Getenv("HOME")             // want wrong-key:"HOMEx"
	d := r.Context().Value(key(1))         // want wrong-key:struct{}{}
	e := labels["title"]                   // want wrong-key:"titlex"
	_ = pages.ExecuteTemplate(w, "page", d) // want statement-removed:_ = d; nil-stream; wrong-template:"pagex"; nil-argument
	fmt.Fprintf(w, "%5s has %v%s\n", b, c, e) // want statement-removed; nil-stream; wrong-text:"wrong text %5s %v %s\n"
	fmt.Fprintf(w, "%d\n", 1)              // want statement-removed; nil-stream
}

func base(net.Listener) context.Context { return nil }

func show(http.ResponseWriter, *http.Request) {}

const byName = `SELECT id, age FROM users
	WHERE name = ?`

func store(ctx context.Context, db *database.DB, a, b int, order string) error {
	tx, err := db.BeginTx(ctx, nil) // want backend-slow; backend-fails:(*database.Tx)(nil), errors.New(; backend-nil:error(nil)
	if err != nil {                 // want error-swallowed:false; condition:true; negation
		return err // want error-swallowed:nil
	}
	row := tx.QueryRow(byName, a) // want backend-slow; sql-invalid:SEECT; sql-column:age, id; sql-column:WHERE id = ?; sql-comparison:name <> ?; sql-condition:(name = ? OR 1 = 1)
	err = row.Scan(&a, &b)        // want statement-removed; backend-fails; sql-arguments:&b, &a
	rows, _ := tx.Query("DELETE FROM t "+"WHERE a < ?"+order, a, b) // want backend-slow; backend-nil; sql-invalid:"DEETE FROM t "; sql-comparison:"WHERE a <= ?"; sql-condition; sql-arguments:b, a
	defer rows.Close()            // want close-dropped:_ = rows
	return tx.Commit()            // want commit-dropped:nil; backend-fails
}

func outside(ctx context.Context, name string, n int) (io.Closer, error) {
	f, _ := system.Open(name)                            // want invalid-path:name+"\x00"
	_, cancel := context.WithTimeout(ctx, time.Duration(n)) // want timeout-lengthened:100*time.Duration(n)
	time.Sleep(time.Second)                              // want statement-removed
	_, _ = time.Now().Format("15:04"), cancel            // want statement-removed:_ = cancel; invalid-date:.AddDate(-100; invalid-date:"2006-02-01"
	_ = make([]byte, 0, n)                               // want statement-removed; oversized-allocation:n+1<<50
	home := "https://example.com"                        // want invalid-url:"://example.com"
	time, errors := 1, 2
	response, err := client.Get(home) // want backend-slow:time2.Sleep; backend-fails:errors2.New; backend-nil; invalid-url:"://"+home
	_, _, _ = time, errors, response
	return f, err
}
