package outside

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestGet(t *testing.T) {
	for _, resource := range []string{"/users/1?b=1&a=2", "/users/22?a=3&b=4", "/user's/3", "/user's/4"} {
		t.Run("", func(t *testing.T) {
			mux := http.NewServeMux()
			mux.HandleFunc("/users/", func(http.ResponseWriter, *http.Request) {})
			server := httptest.NewServer(mux)
			defer server.Close()
			if !Get(server.URL, "/users/0") || !Get(server.URL, resource) {
				t.Fail()
			}
		})
	}
}

func TestLoad(t *testing.T) {
	for _, name := range []string{"settings.json", "settings.json", "settings.jsn", "settings.jsn"} {
		t.Run(name, func(t *testing.T) {
			if !Load(prepare(t), name) {
				t.Fail()
			}
		})
	}
}
