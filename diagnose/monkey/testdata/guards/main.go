// Guards reports where it listens, and what it can reach. Its addresses are reserved for examples, and lead nowhere.
package main

import (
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
	for _, address := range []string{"192.0.2.1:80", "192.0.2.2:80", "service.test:80", "127.0.0.1:8080"} {
		_, err := dialer.Dial("tcp", address)
		fmt.Println(address, err)
	}
	_, host := net.LookupHost("host.test")
	_, text := net.LookupTXT("text.test")
	fmt.Println(host, text)
	fmt.Printf("proxy %q\n", os.Getenv("HTTP_PROXY"))
	if len(os.Args) > 1 {
		listener.Accept()
	}
	os.Exit(3)
}
