package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestShop(t *testing.T) {
	for _, test := range []struct {
		name, method, path string
		status             int
		want, unwanted     string
	}{
		{"list", "GET", "/", http.StatusOK, "Sold out", "status"},
		{"search", "GET", "/?q=MUG", http.StatusOK, "Ready to ship", "kettle"},
		{"low stock", "GET", "/products/kettle", http.StatusOK, "€49.00 · Only 3 left in stock", "mug"},
		{"german", "GET", "/products/kettle?lang=de", http.StatusOK, "49,00 € · Nur noch 3 auf Lager", "Order"},
		{"unknown", "GET", "/products/sofa", http.StatusNotFound, "We do not sell that.", "<article>"},
		{"order", "POST", "/products/kettle/orders?quantity=2", http.StatusOK, "Only 1 left", "Sorry"},
		{"too many", "POST", "/products/kettle/orders?quantity=4", http.StatusConflict, "Only 3 left", "Thank you"},
		{"bad quantity", "POST", "/products/mug/orders?quantity=0", http.StatusBadRequest, "1 or more", "Thank you"},
	} {
		t.Run(test.name, func(t *testing.T) {
			store, err := openStore(t.Context(), ":memory:")
			if err != nil {
				t.Fatal(err)
			}
			defer store.Close()
			handler, err := newShop(store)
			if err != nil {
				t.Fatal(err)
			}
			reply := httptest.NewRecorder()
			handler.ServeHTTP(reply, httptest.NewRequest(test.method, test.path, nil))
			if body := reply.Body.String(); reply.Code != test.status || !strings.Contains(body, test.want) || strings.Contains(body, test.unwanted) {
				t.Errorf("got %d, want %d with %q and without %q:\n%s", reply.Code, test.status, test.want, test.unwanted, body)
			}
		})
	}
}
