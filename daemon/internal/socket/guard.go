// Package socket is the server side of the daemon's websockets.
//
// server.go listens for a daemon or a proxy, and guard.go admits only clients that know its token.
// conn.go carries messages, and keeps a slow client from holding up the daemon or other clients.
package socket

import (
	"crypto/subtle"
	"net"
	"net/http"
	"strings"
)

// Guard passes a request on to next only if it carries the token, either as a bearer token
// or in the query parameter "token".
//
// Guard also keeps out web pages, which a browser lets connect to any local port. The Host
// header must name the given port on the loopback address, which defeats DNS rebinding.
// An Origin header, if there is one, must name that same host.
func Guard(token, port string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		offered, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !ok {
			offered = r.URL.Query().Get("token")
		}
		origins := r.Header["Origin"]
		switch {
		case r.Host != net.JoinHostPort("127.0.0.1", port) && r.Host != net.JoinHostPort("localhost", port):
			http.Error(w, "the Host header names another host", http.StatusForbidden)
		case len(origins) > 1 || len(origins) == 1 && origins[0] != "http://"+r.Host:
			http.Error(w, "the Origin header names another site", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(offered), []byte(token)) != 1:
			http.Error(w, "the token is missing or wrong", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
