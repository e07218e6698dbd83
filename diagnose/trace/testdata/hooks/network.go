package main

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
)

func serve(w http.ResponseWriter, r *http.Request) {
	io.Copy(io.Discard, r.Body) // want +io.Copy 2
	io.WriteString(w, fig)
	w.Write([]byte("42")) // want net/http.(*response).Write 2
}

func post(server *httptest.Server) {
	defer server.Close()
	body := io.MultiReader(strings.NewReader(fig), strings.NewReader("42"))
	request, _ := http.NewRequest("POST", server.URL, body)
	request.ContentLength = 6
	reply, err := server.Client().Do(request)
	if err != nil {
		panic(err)
	}
	io.Copy(io.Discard, reply.Body) // want +io.Copy 2
}

func network() {
	post(httptest.NewServer(http.HandlerFunc(serve)))
	secure := httptest.NewUnstartedServer(http.HandlerFunc(serve))
	secure.EnableHTTP2 = true
	secure.StartTLS()
	post(secure)

	sink, _ := tls.Listen("tcp", "127.0.0.1:0", secure.TLS)
	drained := make(chan bool)
	go func() {
		conn, _ := sink.Accept()
		io.Copy(io.Discard, conn) // want +io.Copy
		close(drained)
	}()
	encrypted, _ := tls.Dial("tcp", sink.Addr().String(), &tls.Config{InsecureSkipVerify: true})
	encrypted.Write([]byte(fig))
	encrypted.Write([]byte("42")) // want crypto/tls.(*Conn).Write
	encrypted.Close()
	<-drained

	listener, _ := net.Listen("tcp", "127.0.0.1:0")
	conn, _ := net.Dial("tcp", listener.Addr().String())
	conn.Write([]byte(fig))
	conn.Write([]byte("42"))                                // want net.(*conn).Write
	(&net.Buffers{[]byte(fig), []byte("42")}).WriteTo(conn) // want net.(*Buffers).WriteTo
	accepted, _ := listener.Accept()
	half := make([]byte, 3)
	accepted.Read(half)
	accepted.Read(half) // want +net.(*conn).Read

	sendFile(conn)
}
