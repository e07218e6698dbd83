// Kiosk answers each line that comes in at the Unix socket in its argument. Tests find its lines by their comments.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
)

var errSoldOut = errors.New("the kiosk has sold out") // declared

var served int

func order(amount string) error {
	n, err := strconv.Atoi(amount) // parsed
	if err != nil {
		return err
	}
	if n > 9 {
		return errSoldOut // returned
	}
	return nil
}

func serve(conn net.Conn, motto string) {
	defer conn.Close()
	served++
	for i := range 10_000 {
		_ = order(strconv.Itoa(i % 9))
	}
	lines := bufio.NewScanner(conn)
	lines.Scan()
	if err := order(lines.Text()); err != nil {
		fmt.Fprintln(conn, "sorry:", err) // shown
		return
	}
	topic := "syntax" // a word of an error
	fmt.Fprintln(conn, "no trouble with the", topic)
	fmt.Fprintln(conn, motto)
	fmt.Fprintln(conn, "unlike yesterday, when the kiosk has sold out")
}

func main() {
	motto := fmt.Sprintf("Thanks from process %d", os.Getpid()) // at start-up
	os.Remove(os.Args[1])
	listener, err := net.Listen("unix", os.Args[1])
	if err != nil {
		panic(err)
	}
	fmt.Println("open for orders")
	for {
		if conn, err := listener.Accept(); err == nil {
			serve(conn, motto) // passed on
		}
	}
}
