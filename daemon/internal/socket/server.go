package socket

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// httpTimeout limits how long a connection may take to ask for a websocket.
const httpTimeout = 10 * time.Second

// Listen opens a port on the loopback address.
func Listen() (net.Listener, error) { return net.Listen("tcp4", "127.0.0.1:0") }

// Port returns the port of a listener from [Listen].
func Port(listener net.Listener) int { return listener.Addr().(*net.TCPAddr).Port }

// URL returns the URL of the endpoint that has a port.
func URL(port int) string { return fmt.Sprintf("ws://127.0.0.1:%d%s", port, api.Path) }

// A Server serves the two websockets of an endpoint.
type Server struct {
	http *http.Server

	mu      sync.Mutex     // guards closing, and additions to clients
	closing bool           // Close has been called, so new clients are refused
	clients sync.WaitGroup // counts the clients that are being served
}

// NewServer returns a server for the endpoint with a token and a port. Each of the functions talks to one client.
func NewServer(token string, port int, serveAPI, serveDAP func(*Conn)) *Server {
	s := new(Server)
	mux := http.NewServeMux()
	mux.Handle(api.Path, s.handler(serveAPI))
	mux.Handle(api.DAPPath, s.handler(serveDAP))
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, fmt.Sprintf("this daemon serves %s and %s", api.Path, api.DAPPath), http.StatusNotFound)
	})
	s.http = &http.Server{
		Handler:           Guard(token, strconv.Itoa(port), mux),
		ReadHeaderTimeout: httpTimeout,
		IdleTimeout:       httpTimeout,
		ErrorLog:          log.New(io.Discard, "", 0), // Standard error belongs to the program.
	}
	return s
}

// Start serves the clients of a listener in the background, until [Server.Close].
func (s *Server) Start(listener net.Listener) {
	go s.http.Serve(listener) //nolint:errcheck // It runs until Close.
}

// handler returns a handler that accepts a websocket, and has serve talk to the client.
func (s *Server) handler(serve func(*Conn)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		admitted := s.admitClient()
		if !admitted {
			http.Error(w, "the daemon has ended", http.StatusServiceUnavailable)
			return
		}
		defer s.clients.Done()
		conn, err := Accept(w, r)
		if err != nil {
			return
		}
		defer conn.Close()
		serve(conn)
	}
}

// admitClient adds one to s.clients and returns true, unless the server is closing.
func (s *Server) admitClient() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing {
		return false
	}
	s.clients.Add(1)
	return true
}

// Close refuses new clients, waits until the present ones have been served, and closes the listeners.
func (s *Server) Close() {
	s.mu.Lock()
	s.closing = true
	s.mu.Unlock()
	s.clients.Wait()
	_ = s.http.Close()
}
