// Guards reports where it listens, and what it can reach. It sends nothing, even where it would be allowed to.
package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"
)

func main() {
	listener, _ := net.Listen("tcp", ":8080")
	packets, _ := net.ListenPacket("udp", "0.0.0.0:8080")
	fmt.Println("tcp", listener.Addr().(*net.TCPAddr).IP, "udp", packets.LocalAddr().(*net.UDPAddr).IP)
	// It stops before it connects.
	dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if address == listener.Addr().String() {
			address = "itself"
		}
		return fmt.Errorf("would reach %s", address)
	}}
	_, err := dialer.Dial("tcp", "127.0.0.1:8080")
	fmt.Println(err)
	resolver := net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("would query") }}
	_, host := resolver.LookupHost(context.Background(), "host.test")
	_, text := resolver.LookupTXT(context.Background(), "text.test")
	fmt.Println(host, text)
	fmt.Printf("proxy %q\n", os.Getenv("HTTP_PROXY"))
	if len(os.Args) > 1 {
		listener.Accept()
	}
	os.Exit(3)
}
