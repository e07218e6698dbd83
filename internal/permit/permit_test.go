package permit

import "testing"

func TestParseServerTellsHostsFromSockets(t *testing.T) {
	for text, want := range map[string]Server{
		"db.example.com":      {Host: "db.example.com"},
		"db.example.com:5432": {Host: "db.example.com", Port: 5432},
		"::1":                 {Host: "::1"},
		"[::1]:80":            {Host: "::1", Port: 80},
		"./db.sock":           {Socket: "./db.sock"},
		"@name":               {Socket: "@name"},
	} {
		got, err := ParseServer(text)
		if err != nil || got != want {
			t.Errorf("%q gives %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestParseServerRejectsWhatIsNotOneServer(t *testing.T) {
	for _, text := range []string{"", "a,b", "*.example.com", "http://example.com", "192.0.2.0/24", "db:0", "db:65536"} {
		if got, err := ParseServer(text); err == nil {
			t.Errorf("%q gives %+v, want an error", text, got)
		}
	}
}
