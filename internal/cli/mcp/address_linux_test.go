package mcp

import (
	"net/netip"
	"testing"
)

func TestRequestsReachOnlyTheProgram(t *testing.T) {
	one := []netip.AddrPort{netip.MustParseAddrPort("127.0.0.1:8080")}
	two := append([]netip.AddrPort{netip.MustParseAddrPort("[::]:443")}, one...)
	for _, test := range []struct {
		url       string
		listeners []netip.AddrPort
		want      string // the address to connect to, or "" for a refusal
	}{
		{"/cart", one, "127.0.0.1:8080"},
		{"//shop.example/cart", one, "127.0.0.1:8080"},
		{"localhost:8080/cart?next=http://shop.example", one, "127.0.0.1:8080"},
		{"http://[::1]:8080", two, "127.0.0.1:8080"},
		{"https://localhost/", two, "[::]:443"},
		{"/cart", two, ""},
		{"/cart", nil, ""},
		{"http://localhost:8081/", one, ""},
		{"http://shop.example:8080/", one, ""},
		{"http://localhost:8080@shop.example/", one, ""},
	} {
		_, got, err := resolveURL(test.url, test.listeners)
		if got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%s with %v: got %q and the error %v, want %q", test.url, test.listeners, got, err, test.want)
		}
	}
}
