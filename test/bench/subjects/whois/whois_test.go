package whois

import (
	"database/sql"
	"os"
	"strings"
	"testing"

	_ "modernc.org/sqlite"
)

func readTestdata(t *testing.T, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// newServer returns a server with a fresh database in memory.
func newServer(t *testing.T) *Server {
	config, err := ReadConfig(strings.NewReader(readTestdata(t, "whois.json")))
	if err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1) // Each connection would get its own empty database.
	if _, err := db.Exec(readTestdata(t, "registry.sql")); err != nil {
		t.Fatal(err)
	}
	return &Server{Config: config, DB: db, Secret: "open"}
}

// checkAnswers sends requests to the server, and compares all its output with want.
func checkAnswers(t *testing.T, s *Server, requests, want string) {
	var got strings.Builder
	err := s.Serve(t.Context(), strings.NewReader(requests), &got)
	if err != nil || got.String() != want {
		t.Errorf("got %v and\n%swant\n%s", err, &got, want)
	}
}

// answers.txt has exchanges that are separated by blank lines. In each, the lines that start
// with "> " are requests, and the other lines are the expected answers.
func TestAnswers(t *testing.T) {
	for exchange := range strings.SplitSeq(readTestdata(t, "answers.txt"), "\n\n") {
		var requests, want strings.Builder
		for line := range strings.Lines(strings.TrimSpace(exchange) + "\n") {
			if request, ok := strings.CutPrefix(line, "> "); ok {
				requests.WriteString(request)
			} else {
				want.WriteString(line)
			}
		}
		name := strings.Join(strings.Fields(requests.String()), " ")
		t.Run(name, func(t *testing.T) { checkAnswers(t, newServer(t), requests.String(), want.String()) })
	}
}

func TestClosedDatabase(t *testing.T) {
	s := newServer(t)
	s.DB.Close()
	checkAnswers(t, s, "\ndomain tea.example\n", "% the registry is not available\n")
}

func TestBadConfig(t *testing.T) {
	for _, test := range []struct{ valid, invalid, want string }{
		{`"limit"`, `"limits"`, "unknown field"},
		{`"limit": 10`, `"limit": 0`, "must be positive"},
		{`"from": "host"`, `"from": ""`, "host: it has no table"},
		{`"key": "code"`, `"key": "id"`, "is no filter"},
		{`"order": "prefix"`, `"order": "name"`, "has no order"},
		{`"city = ?"`, `"city = 1"`, "needs one parameter"},
	} {
		t.Run(test.want, func(t *testing.T) {
			badConfig := strings.Replace(readTestdata(t, "whois.json"), test.valid, test.invalid, 1)
			_, err := ReadConfig(strings.NewReader(badConfig))
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
