// Stall is a server, or with the argument "ask" a program that answers its input.
package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
)

func label(fruit string, stock int) string {
	if stock < 5 {
		return fmt.Sprintf("Hurry, the last %d of %s", stock, fruit)
	}
	return "Plenty of " + fruit
}

func page(w http.ResponseWriter, r *http.Request) {
	token := os.Getenv("STALL_TOKEN")
	fruit := r.FormValue("fruit")
	log.Printf("asked for %s with %s", fruit, token)
	if supplier := os.Getenv("SUPPLIER"); supplier != "" {
		fmt.Fprint(w, order(supplier+r.URL.String()))
		return
	}
	text := label(fruit, len(fruit))
	fmt.Fprintf(w, "<html><style>p { color: red }</style><p>%s</p></html>", text)
}

func order(url string) string {
	reply, err := http.Get(url)
	if err != nil {
		return err.Error()
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(reply.Body)
	return string(body)
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == "ask" {
		fmt.Println("Which fruit?")
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			fmt.Println(label(lines.Text(), len(lines.Text())), os.Getenv("SIGN"))
		}
		os.Exit(3)
	}
	if len(os.Args) > 1 { // The worker leaves the process group, and loses its parent.
		if err := exec.Command("setsid", "--fork", "sleep", "600").Run(); err != nil {
			log.Fatal(err)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	log.Print("the stall is open")
	log.Fatal(http.Serve(listener, http.HandlerFunc(page)))
}
