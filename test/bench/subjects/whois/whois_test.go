package whois

import (
	"database/sql"
	"os"
	"strings"
	"testing"

	_ "modernc.org/sqlite"
)

func read(t *testing.T, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func start(t *testing.T) *Server {
	config, err := ReadConfig(strings.NewReader(read(t, "whois.json")))
	if err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(read(t, "registry.sql")); err != nil {
		t.Fatal(err)
	}
	return &Server{Config: config, DB: db, Secret: "open"}
}

func check(t *testing.T, s *Server, requests, want string) {
	var got strings.Builder
	if err := s.Serve(t.Context(), strings.NewReader(requests), &got); err != nil || got.String() != want {
		t.Errorf("got %v and\n%swant\n%s", err, &got, want)
	}
}

func TestAnswers(t *testing.T) {
	for exchange := range strings.SplitSeq(read(t, "answers.txt"), "\n\n") {
		var requests, want strings.Builder
		for line := range strings.Lines(strings.TrimSpace(exchange) + "\n") {
			if request, ok := strings.CutPrefix(line, "> "); ok {
				requests.WriteString(request)
			} else {
				want.WriteString(line)
			}
		}
		t.Run(strings.Join(strings.Fields(requests.String()), " "), func(t *testing.T) { check(t, start(t), requests.String(), want.String()) })
	}
}

func TestClosedDatabase(t *testing.T) {
	s := start(t)
	s.DB.Close()
	check(t, s, "\ndomain tea.example\n", "% the registry is not available\n")
}

func TestBadConfig(t *testing.T) {
	for _, test := range []struct{ old, wrong, want string }{
		{`"limit"`, `"limits"`, "unknown field"},
		{`"limit": 10`, `"limit": 0`, "must be positive"},
		{`"from": "host"`, `"from": ""`, "host: it has no table"},
		{`"key": "code"`, `"key": "id"`, "is no filter"},
		{`"order": "prefix"`, `"order": "name"`, "has no order"},
		{`"city = ?"`, `"city = 1"`, "needs one parameter"},
	} {
		t.Run(test.want, func(t *testing.T) {
			_, err := ReadConfig(strings.NewReader(strings.Replace(read(t, "whois.json"), test.old, test.wrong, 1)))
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
