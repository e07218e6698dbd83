// Fiber serves requests that hold "fig 42", and sends them to itself. See libraries_test.go for the comments.
package main

import (
	"fmt"
	"net"
	"syscall"

	"github.com/gofiber/fiber/v3"
)

func main() {
	app := fiber.New()
	app.Post("/bind", func(c fiber.Ctx) error {
		var order struct{ Count int }
		return c.Bind().Body(&order) // want Body; Body
	})
	app.Post("/json", func(c fiber.Ctx) error {
		return c.JSON(label{}) // want JSON
	})
	app.Post("/pieces", func(c fiber.Ctx) error {
		c.WriteString("fig ")
		c.Write([]byte("42")) // want Write
		return nil
	})
	listener, _ := net.Listen("tcp", "127.0.0.1:0")
	go app.Listener(listener, fiber.ListenConfig{DisableStartupMessage: true})

	post(listener, "/bind", "application/json", `{"name": "fig `, `42"}`)
	post(listener, "/bind", "application/x-www-form-urlencoded", "name=fig ", "42")
	post(listener, "/json", "text/plain", "", "")
	post(listener, "/pieces", "text/plain", "", "")
}

type label struct{}

func (label) MarshalText() ([]byte, error) { return []byte{'f', 'i', 'g', ' ', '4', '2'}, nil }

// post stands for a client in another process, since no hook sees its system calls.
func post(server net.Listener, path, contentType, start, end string) {
	conn, _ := net.Dial("tcp", server.Addr().String())
	defer conn.Close()
	head := fmt.Sprintf("POST %s HTTP/1.1\r\nHost: a\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n", path, contentType, len(start)+len(end))
	raw, _ := conn.(*net.TCPConn).SyscallConn()
	raw.Control(func(fd uintptr) {
		syscall.Write(int(fd), []byte(head+start))
		syscall.Write(int(fd), []byte(end))
	})
	conn.Read(make([]byte, 1))
}
